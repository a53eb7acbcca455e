"""Views of an algorithm, whichever lab it runs in. Each module exports its class as `VIEW`."""
