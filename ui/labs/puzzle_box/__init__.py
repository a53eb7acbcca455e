"""The puzzle-box lab in the window."""
