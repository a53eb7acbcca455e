"""The views that only the market lab has."""
