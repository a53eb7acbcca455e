"""A teacher's lesson file, with comments in awkward places."""

LESSON = '''# Week 3, for the second years
title = "Week 3"  # not 4

# About the bridge
[[scenes]]
title = "Bridge"
world = "grid"
algorithm = "value-iteration"
question = "Which way?"  # ask for hands
explain = """
[[scenes]]
is how a scene begins"""

[scenes.set]
world.slip = 0.3  # 0.2 is too little
"world.map" = """
S..G
####"""
# About the cliff

[[scenes]]
title = "Cliff"
preset = "grid-cliff"  # as in the book
'''


def copies(home):
    return [copy.read_text(encoding="utf-8") for copy in home.glob("replaced/*/*")]


def edit_outside(path, old, new):
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
