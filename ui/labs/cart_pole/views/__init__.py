"""The views that only the cart-pole lab has."""
