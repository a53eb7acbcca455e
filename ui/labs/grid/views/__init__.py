"""The views that only the grid lab has."""
