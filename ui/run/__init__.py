"""The window's side of a run: what is open, how fast it goes, and which replay is playing."""
