"""Nothing of a student's is mistaken for something else."""

from dataclasses import replace

from app import catalog
from app.catalog.labs import lab


def test_algorithms_with_one_title_get_labels_that_differ(plug):
    first = plug("optimiser", name="a")
    assert catalog.ALGORITHMS["a"].title == "Hill climber"
    catalog.add_plugin(replace(first, name="b"))
    catalog.add_plugin(replace(first, name="c", title="genetic"))
    labels = [catalog.ALGORITHMS[name].short for name in "abc"]
    assert labels == ["Hill climber (a.py)", "Hill climber (b.py)", "genetic (c.py)"]


def test_fitness_labs_with_one_title_get_labels_that_differ(plug):
    first = plug("fitness", name="a")
    assert lab("a").title == first.title
    catalog.add_plugin(replace(first, name="b"))
    catalog.add_plugin(replace(first, name="c", title=lab("maze").title, world="landscape"))
    assert [lab(name).title for name in "ab"] == [f"{first.title} ({n}.py)" for n in "ab"]
    assert lab("c").title == f"{lab('maze').title} (c.py)"
    assert lab("c").measure.title == "Your fitness"
