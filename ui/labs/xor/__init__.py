"""The XOR lab in the window."""
