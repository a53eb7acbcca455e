"""Lessons and challenges, which are played on the lab page, and the lesson editor."""
