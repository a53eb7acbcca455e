"""The bandit lab in the window."""
