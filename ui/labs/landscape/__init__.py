"""The landscape lab in the window."""
