"""The maze lab in the window."""
