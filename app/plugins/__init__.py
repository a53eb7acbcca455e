"""Loads a student's file. `app.student_code` runs it."""
