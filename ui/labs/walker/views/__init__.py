"""The views that only the walker lab has."""
