"""Validates what users type, and formats the numbers and settings that they read."""
