"""Between people and the program: checking what they type, and wording what they read."""
