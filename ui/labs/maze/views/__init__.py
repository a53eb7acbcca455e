"""The views that only the maze lab has."""
