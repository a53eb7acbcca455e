"""The Experiments page: a form at the left, and the results at the right."""
