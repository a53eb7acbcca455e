"""Which lane of a race may advance, with lanes that only note what they are told."""

from types import SimpleNamespace

import numpy as np
import pytest

from app.run import Budget
from app.run.record import Moment
from ui.run.pacer import Pacer
from ui.run.race import Race
from ui.run.requests import Playback


class FakeLane:
    """Each round takes `size` evaluations and 100 steps. It has been through `rounds_run`."""

    def __init__(self, size, rounds, rounds_run=0, finished=False):
        self.latest = SimpleNamespace(
            moment=Moment(rounds), evaluations=size * rounds, steps=100 * rounds, finished=finished
        )
        numbers = np.arange(1, max(rounds, rounds_run) + 1)
        columns = {"evaluations": size * numbers, "steps": 100 * numbers}
        self.record = SimpleNamespace(history=SimpleNamespace(column=columns.get))
        self.pacer = Pacer()
        self.replay = None
        self.playing = True
        self.computing = self.making_replay = self.interrupted = False
        self.told = []

    def set_playing(self, playing):
        self.playing = playing

    def seek(self, round_number):
        self.told.append(round_number)

    def run_to(self, budget, playback):
        self.told.append((budget, playback))


def may_advance(leader, rival, axis="evaluations"):
    Race(leader, rival, axis).keep_level()
    lanes = {"leader": leader, "rival": rival}
    return [
        name for name, lane in lanes.items() if lane.pacer.next_request(lane.latest, "flat", True)
    ]


def pause(leader, rival):
    leader.playing = False
    Race(leader, rival, "evaluations").follow_leader()
    assert not rival.playing
    return rival.told


@pytest.mark.parametrize(("rounds", "lane"), [(6, "rival"), (7, "leader"), (8, "leader")])
def test_the_leader_waits_until_the_rival_has_as_many_evaluations(rounds, lane):
    rival = FakeLane(3, rounds)
    assert may_advance(FakeLane(7, 3), rival) == [lane]
    assert rival.pacer.target == Budget(evaluations=21)


def test_a_race_on_steps_ignores_evaluations():
    assert may_advance(FakeLane(50, 3), FakeLane(1, 3), "steps") == ["leader"]
    assert may_advance(FakeLane(1, 3), FakeLane(50, 2), "steps") == ["rival"]


def test_neither_lane_starts_until_both_are_loaded():
    leader, rival = FakeLane(5, 0), FakeLane(5, 0)
    rival.latest = None
    Race(leader, rival, "evaluations").keep_level()
    assert leader.pacer.waiting and rival.pacer.waiting


def test_a_rival_that_has_finished_holds_nobody_up():
    assert may_advance(FakeLane(5, 9), FakeLane(5, 2, finished=True)) == ["leader"]


@pytest.mark.parametrize(("rounds", "lanes"), [(2, ["rival"]), (7, ["rival"]), (8, [])])
def test_once_the_leader_has_finished_the_rival_goes_on_to_the_limit(rounds, lanes):
    leader = FakeLane(5, 3, finished=True)
    leader.pacer.limit = Budget(evaluations=40)
    assert may_advance(leader, FakeLane(5, rounds)) == lanes
    assert leader.pacer.waiting == bool(lanes)


@pytest.mark.parametrize(("rounds", "told"), [(1, [4]), (3, [10]), (6, [])])
def test_rewinding_takes_the_rival_to_its_first_round_with_as_much_experience(rounds, told):
    assert pause(FakeLane(10, rounds, rounds_run=6), FakeLane(3, 20)) == told


@pytest.mark.parametrize(("stepped", "playback"), [(True, Playback.WHOLE), (False, None)])
def test_a_paused_rival_catches_up_and_shows_its_result_if_the_leader_did(stepped, playback):
    leader = FakeLane(10, 3)
    leader.interrupted = stepped
    assert pause(leader, FakeLane(10, 2)) == [(Budget(evaluations=30), playback)]


def test_the_rival_is_not_moved_while_a_request_is_on_its_way():
    leader = FakeLane(10, 3)
    leader.computing = True
    assert pause(leader, FakeLane(10, 2)) == []


def test_replays_wait_for_each_other():
    leader, rival = FakeLane(5, 1), FakeLane(5, 1)
    race = Race(leader, rival, "evaluations")
    leader.replay = object()
    assert not race.replay_may_play(leader) and race.replay_may_play(rival)
    leader.playing = False
    assert race.replay_may_play(leader)
    rival.making_replay = True
    assert not race.next_replay_may_start(leader) and race.next_replay_may_start(rival)
