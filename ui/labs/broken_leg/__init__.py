"""The broken-leg lab in the window."""
