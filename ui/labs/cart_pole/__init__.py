"""The cart-pole lab in the window."""
