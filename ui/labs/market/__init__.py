"""The market lab in the window."""
