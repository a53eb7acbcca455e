"""The conditioning lab in the window."""
