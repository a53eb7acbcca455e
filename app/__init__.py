"""Runs, their files and processes, and the command line. No Qt."""

VERSION = "0.3.0"
