"""Lessons: scenes as data, and the conditions that test their claims."""
