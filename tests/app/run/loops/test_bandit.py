"""The bandit loop: its totals, pulls by hand, and what it asks of a world."""

import numpy as np
import pytest

from algorithms.api import InputError, Stateful
from app import catalog
from app.run import Run
from app.run.record import Moment
from app.spec import make_spec
from sim.api import World
from sim.bandit import BanditSettings


def casino(algorithm="epsilon-greedy", **world):
    return Run(make_spec("bandit", algorithm, 3, {f"world.{k}": v for k, v in world.items()}))


def pull(run, arm):
    run.command("loop", "move", arm)
    run.step()
    return run.loop.view()[0]


def test_regret_is_what_the_best_arm_would_have_added():
    run = casino(noise=0)
    for arm in (0, 1, 1, 4):
        shown = pull(run, arm)
    means = shown.means
    assert shown.recent_rewards.tolist() == means[[0, 1, 1, 4]].tolist()
    assert shown.regrets == pytest.approx((means.max() - means) * [1, 2, 0, 0, 1])
    assert run.loop.metrics()["regret"] == pytest.approx(4 * means.max() - shown.winnings)


def test_step_back_undoes_a_pull_by_hand():
    run = casino()
    first = pull(run, 2)
    pull(run, 0)
    run.step_back()
    shown = run.loop.view()[0]
    assert (run.record.moment, shown.last) == (Moment(1), first.last)
    assert shown.choice.pulls.tolist() == [0, 0, 1, 0, 0]


@pytest.mark.parametrize("arm", [-1, 5, 1.0, True, "1", None])
def test_a_missing_arm_is_refused(arm):
    with pytest.raises(InputError, match="no arm"):
        casino().command("loop", "move", arm)


class FixedArms(Stateful):
    """One run, whose arms always pay 1, 4 and 2."""

    means, best = np.array([[1.0, 4.0, 2.0]]), np.array([4.0])

    def pull(self, arms):
        return self.means[0, arms], self.best - self.means[0, arms]

    def drift(self):
        pass


class FixedWorld(World):
    settings_type = BanditSettings

    def machines(self, rng):
        return FixedArms()

    def stage_record(self, machines, choice, played):
        return played

    def replay(self, request):
        raise NotImplementedError


def test_any_world_with_arms_can_be_played_and_makes_its_own_record(monkeypatch):
    monkeypatch.setattr(catalog, "world_type", lambda name: FixedWorld)
    run = casino()
    for arm in (0, 2, 2):
        played = pull(run, arm)
    assert played.recent.tolist() == [[0, 1, 0, 1, 1], [2, 2, 0, 1, 2], [2, 2, 2, 1 / 2, 2]]
    assert (played.winnings, played.regrets.tolist()) == (5, [3, 0, 4])
    assert run.loop.metrics()["regret"] == 7
