"""Markov decision processes (worlds whose rules are known in full), and their exact solution.

Start with `model`, which holds the rules, and `optimum`, which solves them using the other modules.
"""
