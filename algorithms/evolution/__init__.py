"""Evolutionary algorithms, one in each file, and the code that they share."""
