"""Grid worlds, which are small enough to solve exactly, so a learner's error can be measured."""
