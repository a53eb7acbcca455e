"""A run as the window sees it: what is open, how fast it goes, and which replay is playing."""
