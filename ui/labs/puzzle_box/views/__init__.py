"""The views that only the puzzle-box lab has."""
