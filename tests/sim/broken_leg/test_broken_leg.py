"""Trial and error by hand, the repertoire's file, and the damaged walker."""

from math import exp, sqrt

import numpy as np
import pytest

from algorithms.api import InputError, Scores
from algorithms.api.repertoire import Repertoire, RepertoireSpace
from algorithms.evolution.trial_and_error import TrialAndError, TrialSettings, matern
from app import storage
from app.catalog.setting_files import parse_assignments
from app.cli import run_command_line
from app.run import Budget, Run
from app.run.frames import frame_of, replay
from app.spec import make_spec
from sim.broken_leg.world import BrokenLegSettings, Gaits, load
from sim.records.broken_leg import COLUMNS, GENES, MAX_GAITS, read_repertoire, write_repertoire

HEADER, GAIT = ",".join(COLUMNS), "1.5" + ",50" * (len(COLUMNS) - 1)
PLACES, FITNESS = np.array([[0.0], [0.05], [1.0], [0.9]]), np.array([10.0, 9.5, 8.0, 2.0])


def searcher(**settings):
    space = RepertoireSpace(1, repertoire=Repertoire(PLACES, PLACES, FITNESS))
    return TrialAndError(TrialSettings(**settings), space, np.random.default_rng(0))


def search(truth, **settings):
    trials = searcher(**settings)
    while not trials.finished:
        trials.ask()
        trials.tell(Scores(np.array([truth[trials.tried[-1]]]), np.zeros((1, 1))))
    return trials


def test_the_kernel_is_matern_five_halves():
    likeness = matern(np.zeros((1, 2)), np.array([[0, 0], [0.24, 0.32]]), 0.4)
    assert likeness[0] == pytest.approx([1, (1 + sqrt(5) + 5 / 3) * exp(-sqrt(5))])


def test_one_trial_corrects_each_elite_by_its_likeness():
    expected, doubt = search([1, 0, 0, 0], trials=1).predict(1)
    k = matern(PLACES, PLACES[:1], 0.4)[:, 0]
    assert expected == pytest.approx(FITNESS - 9 * k / 1.001)
    assert doubt == pytest.approx(10 * np.sqrt(1 - k**2 / 1.001))


def test_it_skips_the_twin_of_a_failure_where_the_baseline_does_not():
    clever, plain = search([1, 1, 8, 2]), search([1, 1, 8, 2], strategy="best")
    assert (clever.tried.tolist(), clever.verdict) == ([0, 2], "good enough")
    assert (plain.tried.tolist(), plain.verdict) == ([0, 1, 2, 3], "out of trials")
    assert sorted(search([1, 1, 8, 2], strategy="random").tried) == [0, 1, 2, 3]


def test_a_failed_score_leaves_the_predictions_finite():
    assert np.isfinite(search([np.nan, np.inf, -np.inf, 1], enough=1).insight().after).all()


def test_a_file_holds_its_gaits_exactly_and_drops_those_that_go_nowhere():
    gaits, genomes = Gaits(BrokenLegSettings()), np.random.default_rng(0).random((8, GENES))
    scores = gaits.evaluate(genomes)
    read = read_repertoire(write_repertoire(genomes, scores.behaviour, scores.fitness))
    forwards = sorted(scores.fitness[scores.fitness > 0.01], reverse=True)
    assert 0 < len(forwards) < 8
    assert gaits.evaluate(read.genomes).fitness.tolist() == forwards
    assert read.fitness == pytest.approx(forwards, abs=0.005)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "line 1: a repertoire starts with the header"),
        (f"\n{GAIT}", "line 1: a repertoire starts with the header"),
        (HEADER, "1 to 5,000 gaits, not 0"),
        (HEADER + f"\n{GAIT}" * (MAX_GAITS + 1), "not 5,001"),
        (f"{HEADER}\n{GAIT}\n\n{GAIT},3", "line 4: a gait has 43 numbers, not 44"),
        (f"{HEADER}\n{GAIT}x", "line 2: .*x' under gene_36 is not a number"),
        (f"{HEADER}\n{GAIT}1", "line 2: ground shares and genes must be from 0 to 100"),
        (f"{HEADER}\nnan{GAIT[3:]}", "line 2: the distance"),
        (f"{HEADER}\n{'9' * 200_000}", "line 2"),
        (f"{HEADER}\n{GAIT.replace('.', ',')}", "line 2: .* write decimals with a point"),
        (f"{HEADER},note\n{GAIT.replace('.', ',')},", "line 2: .* write decimals with a point"),
        (f"{HEADER.replace('gene_7,', '')}\n{GAIT}", "line 1: .* column gene_7, but found 0"),
    ],
    ids=range(12),
)
def test_a_bad_file_names_its_line(text, reason):
    with pytest.raises(InputError, match=reason):
        make_spec("broken-leg", "trial-and-error", 0, {"world.repertoire": text})


def backwards(row):
    return ",".join(reversed(row.split(",")))


ROW = ",".join(["8.25", *map(str, range(42))])
SHEET = f"{HEADER}\n{ROW}\n"
COMMAS_AS_POINTS = str.maketrans(",.", ";,")


@pytest.mark.parametrize(
    "text",
    [
        SHEET.replace(",", ";"),
        SHEET.replace(",", "\t").replace("\n", "\r\n"),
        "sep=;\n" + SHEET.translate(COMMAS_AS_POINTS),
        SHEET.translate(COMMAS_AS_POINTS).replace(";", "\t"),
        SHEET.replace("8.25", '"8,25"'),
        SHEET.upper(),
        SHEET.replace("_", " ").title().replace("Distance", "Distance (m)"),
        f"My gaits, grown on Monday\n,,,\n{SHEET}\n,,\n",
        f",{HEADER},note,\n0,{ROW},fast,\n",
        f"{backwards(HEADER)}\n{backwards(ROW)}",
        f"{HEADER}\n8.25,{','.join(str(n / 100) for n in range(42))}",
    ],
    ids=range(11),
)
def test_a_repertoire_is_the_same_however_a_spreadsheet_saved_it(text):
    read = read_repertoire(text)
    assert read.fitness.tolist() == [8.25]
    assert read.behaviour.tolist() == [[n / 100 for n in range(6)]]
    assert read.genomes.tolist() == [[n / 100 for n in range(6, 42)]]


def test_success_rests_on_what_the_champion_does_and_not_on_what_its_file_claims():
    champion = load("shipped").genomes[:1]
    still = np.tile([0, 0.5, 0.5], (1, 12))
    feet = np.full((1, 6), 0.5)

    def solved(in_file, claimed, tried):
        text = write_repertoire(in_file, feet, np.array([claimed]))
        return Gaits(BrokenLegSettings(repertoire=text)).evaluate(tried).details["solved"][0]

    assert solved(champion, 100.0, champion)
    assert not solved(champion, 0.02, still)
    assert not solved(still, 0.02, still)


def test_the_shipped_repertoire_still_fits_the_body():
    shipped = load("shipped")
    again = Gaits(BrokenLegSettings()).evaluate(shipped.genomes[:15])
    same = np.abs(again.fitness - shipped.fitness[:15]) < 0.01  # rounding can derail some gaits
    assert same.sum() >= 5, "the body has changed: grow the repertoire again"
    assert again.behaviour[same] == pytest.approx(shipped.behaviour[:15][same], abs=0.03)


def test_damage_starts_the_search_again_from_the_champion():
    run = Run(make_spec("broken-leg", "trial-and-error"))
    run.advance(Budget())
    sound = run.loop.best_so_far
    assert run.finished and run.loop.evaluations == 1
    run.change("world", {"back_left": "locked", "back_right": "locked"})
    run.advance(Budget())
    frame = frame_of(run)
    shown, results = replay("broken-leg", frame.request), frame.insight.results
    assert frame.insight.tried[0] == 0 and 1 < len(results) <= 12
    assert results[0] == shown.baselines.damaged < shown.baselines.intact == sound
    assert run.loop.best_so_far == results.max() > results[0]
    assert shown.walk.fall or shown.walk.distance == results[-1]
    assert shown.walk.build.damage == ("locked",) * 2 + ("intact",) * 4


def test_a_grown_repertoire_travels_inside_a_saved_run(tmp_path):
    grown, saved = tmp_path / "mine.csv", tmp_path / "run.twoclocks"
    small = ["--set", "algorithm.population=20", "--evaluations", "20", "--workers", "1"]
    assert run_command_line(["repertoire", "--out", str(grown), *small]) == 0
    best = read_repertoire(grown.read_text()).fitness[0]
    settings = parse_assignments("broken-leg", [f"world.repertoire={grown}"])
    storage.save(saved, [Run(make_spec("broken-leg", "trial-and-error", 0, settings)).record])
    grown.unlink()
    run = Run(storage.load(saved)[0])
    run.advance(Budget())
    assert run.loop.best_so_far == pytest.approx(best, abs=0.005)
    assert run_command_line(["repertoire", str(saved), "--out", str(grown)]) == 2
