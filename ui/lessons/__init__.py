"""Lessons in the window: the lab page with a question above it and a few controls."""
