"""The views that only the conditioning lab has."""
