"""The views that only the broken-leg lab has."""
