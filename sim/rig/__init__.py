"""Jointed bodies and their ground in pymunk, for any world in which a creature moves."""
