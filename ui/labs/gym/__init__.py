"""The Gymnasium lab in the window."""
