"""Any installed Gymnasium environment whose spaces suit an algorithm, as a world."""
