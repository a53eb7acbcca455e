"""Neural networks, shared by every algorithm and world that needs one."""
