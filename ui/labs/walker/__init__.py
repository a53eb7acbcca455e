"""The walker lab in the window."""
