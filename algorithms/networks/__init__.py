"""Neural networks, written once for every algorithm and world that needs one."""
