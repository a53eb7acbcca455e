"""The views that only the bandit lab has."""
