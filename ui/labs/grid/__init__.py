"""The grid lab in the window."""
