"""The contract that every pairing keeps."""

import json
from pathlib import Path

import numpy as np
import pytest

from algorithms.api import InputError, declarations
from algorithms.api.populations import GenePool
from algorithms.api.tables import QTable
from app import catalog, reference, storage
from app.catalog import labs
from app.opening import from_preset
from app.run import Budget, Run
from app.run.record import Moment
from app.spec import SECTIONS, make_spec

PAIRINGS = labs.pairings()


def small(world, algorithm, seed=3):
    known = declarations(catalog.algorithm_type(algorithm).settings_type)
    return make_spec(
        world, algorithm, seed, {"algorithm.population": 10} if "population" in known else {}
    )


def outcome(run):
    summary = run.summary()
    del summary["seconds"]
    return json.dumps(summary)


@pytest.mark.parametrize(("world", "algorithm"), PAIRINGS)
def test_saving_looking_and_rewinding_change_nothing(world, algorithm, tmp_path):
    straight = Run(small(world, algorithm))
    straight.advance(Budget(rounds=5))

    first = Run(small(world, algorithm))
    first.advance(Budget(rounds=2))
    first.loop.view()
    first.loop.metrics()
    storage.save(tmp_path / "run.twoclocks", [first.record])
    resumed = Run(*storage.load(tmp_path / "run.twoclocks"))
    resumed.advance(Budget(rounds=4))
    resumed.seek(Moment(1))
    resumed.advance(Budget(rounds=5))

    assert outcome(resumed) == outcome(straight)
    history = straight.record.history
    assert history.columns[:3] == ("evaluations", "steps", "best_so_far")
    assert np.isfinite(history.column("measure")).all()


@pytest.mark.parametrize(("world", "algorithm"), PAIRINGS)
def test_every_setting_is_fully_declared(world, algorithm):
    spec = make_spec(world, algorithm)
    for section in SECTIONS:
        known = spec.declared(section)
        for name, declared in known.items():
            assert not declared.title[0].isascii() or declared.title[0].isupper(), name
            assert declared.help.endswith((".", "?")), name
            assert declared.only_if.keys() <= known.keys(), name
            if type(declared.default) in (int, float) and not declared.choices:
                assert declared.low <= spec.settings[section][name] <= declared.high, name
    assert spec.overrides() == {}
    assert labs.explanation(algorithm).explain


@pytest.mark.parametrize(
    ("family", "world", "kind"), [("optimisers", "landscape", GenePool), ("tables", "grid", QTable)]
)
def test_each_of_a_family_has_the_insight_that_its_stages_draw(family, world, kind):
    for name in (name for name, entry in catalog.ALGORITHMS.items() if entry.family == family):
        run = Run(small(world, name))
        run.next_round()
        assert isinstance(run.loop.view()[1], kind), f"{name}: insight() must be a {kind.__name__}"


@pytest.mark.parametrize("world", labs.labs())
def test_tuning_names_only_settings_that_exist(world):
    lab = labs.lab(world)
    of_world = declarations(catalog.world_type(world).settings_type).keys()
    of_algorithms = {
        name
        for each in lab.offered()
        for name in declarations(catalog.algorithm_type(each).settings_type)
    }
    for rule in lab.tuning:
        assert {*rule.world, *rule.when, *rule.unused} <= of_world
        assert rule.algorithm.keys() <= of_algorithms


@pytest.mark.parametrize("name", labs.presets())
def test_every_preset_is_valid_and_can_be_typed_again(name):
    for record in from_preset(name).records:
        spec = record.spec
        assert make_spec(spec.world, spec.algorithm, spec.seed, spec.overrides()) == spec


def test_the_manual_lists_the_settings_as_they_are_declared():
    page = Path(__file__).parents[2] / "docs" / "settings.md"
    again = "Run python -m app.reference > docs/settings.md"
    assert page.read_text(encoding="utf-8") == reference.page(), again


@pytest.mark.parametrize("world", sorted({world for world, _ in PAIRINGS}))
def test_a_world_in_which_evolution_can_race_learning_counts_its_steps(world):
    offered = {catalog.algorithm_type(name).loop: name for name in labs.lab(world).offered()}
    run = Run(small(world, offered.get("evolution", next(iter(offered.values())))))
    run.next_round()
    assert run.loop.steps >= run.loop.evaluations
    if {"evolution", "learning"} <= offered.keys():
        assert "steps" in run.loop.view()[0].scores.details, "Races are matched on steps."


@pytest.mark.parametrize(
    ("world", "algorithm"), [("landscape", "ga"), ("puzzle-box", "q-learning")]
)
def test_a_measure_that_the_world_does_not_report_is_refused(world, algorithm):
    run = Run(small(world, algorithm))
    run.loop.measure = "closeness"
    with pytest.raises(InputError, match="measures 'closeness', but its world reports only"):
        run.next_round()
