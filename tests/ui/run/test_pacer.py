"""When a run asks for more rounds, against times worked out by hand."""

import subprocess
import sys
from types import SimpleNamespace

import pytest

from app.run import Budget, Run
from app.run.record import Moment
from ui.run.pacer import Pacer
from ui.run.requests import Playback

TICK = 1 / 64  # seconds; sums of it are exact


def frame(rounds=1, finished=False):
    return SimpleNamespace(
        moment=Moment(rounds), evaluations=10 * rounds, steps=100 * rounds, finished=finished
    )


def requests_in(seconds, pacer, pace, rate=4.0, replay_ended=True):
    """Each request by the tick at which it is made, if the run stays at round 1."""
    made = {}
    for tick in range(1, round(seconds / TICK) + 1):
        pacer.tick(TICK, True, rate)
        if request := pacer.next_request(frame(), pace, replay_ended):
            made[tick] = request
    return made


def budget_of(request):
    ((method, budget, _),) = request.calls
    assert method is Run.advance
    return budget


@pytest.mark.parametrize(
    ("rate", "speed", "ticks"),
    [(None, 1, [1, 16, 32, 48, 64]), (None, 0.5, [1, 33]), (8, 0.5, [1, 16, 32, 48, 64])],
)
def test_the_live_pace_asks_for_one_round_at_its_rate_times_the_speed(rate, speed, ticks):
    pacer = Pacer(rate)
    pacer.speed = speed
    made = requests_in(1, pacer, "live")
    assert list(made) == ticks
    assert {budget_of(request).rounds for request in made.values()} == {2}


def test_a_high_rate_asks_for_several_rounds_at_once():
    made = requests_in(0.25, Pacer(), "live", rate=128)
    # 0.08 s is just over five ticks, and two rounds fall due at each tick.
    assert {tick: budget_of(each).rounds - 1 for tick, each in made.items()} == {
        1: 3,
        7: 12,
        13: 12,
    }


@pytest.mark.parametrize(("playing", "rounds"), [(True, 10), (False, 1)])
def test_a_long_wait_is_not_made_up_for(playing, rounds):
    pacer = Pacer()
    pacer.tick(60, playing, 20)
    assert budget_of(pacer.next_request(frame(5), "live", True)).rounds == 5 + rounds


def test_play_each_waits_for_the_replay_except_before_the_first_round():
    assert requests_in(1, Pacer(), "full", replay_ended=False) == {}
    assert list(requests_in(1, Pacer(), "full")) == [1, 21, 41, 61]
    assert Pacer().next_request(frame(0), "full", False).calls == [(Run.next_round,)]


@pytest.mark.parametrize(("rate", "speed", "ticks"), [(None, 1, [1, 46]), (1, 2, [1, 33])])
def test_by_hand_takes_single_steps(rate, speed, ticks):
    pacer = Pacer(rate)
    pacer.speed = speed
    made = requests_in(1, pacer, "hand")
    assert list(made) == ticks
    assert (made[1].calls, made[1].playback) == ([(Run.step,)], Playback.AT_END)


@pytest.mark.parametrize("pace", ["live", "flat"])
def test_a_request_never_goes_past_the_limit(pace):
    pacer = Pacer()
    pacer.limit = Budget(evaluations=30)
    assert budget_of(pacer.next_request(frame(2), pace, True)).evaluations == 30


@pytest.mark.parametrize("pace", ["live", "flat", "full", "hand"])
def test_nothing_is_asked_at_the_limit_at_the_end_or_while_waiting(pace):
    pacer = Pacer()
    pacer.limit = Budget(evaluations=30)
    assert pacer.next_request(frame(3), pace, True) is None
    assert pacer.next_request(frame(1, finished=True), pace, True) is None
    pacer.waiting = True
    assert pacer.next_request(frame(1), pace, True) is None


def test_a_target_takes_the_place_of_the_pace():
    pacer = Pacer()
    pacer.target = Budget(steps=300)
    assert budget_of(pacer.next_request(frame(2), "full", False)) == Budget(steps=300)
    assert pacer.next_request(frame(3), "flat", True) is None


def test_the_pacer_and_the_race_need_no_qt():
    script = "import sys, ui.run.pacer, ui.run.race; sys.exit('PySide6' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
