"""A world whose rules are known in full, as tables, and the exact solution of such a world."""
