"""How many episodes a test of a policy takes."""

import statistics

import pytest

from sim.testing import CAREFUL, THOROUGH, Returns


def played(effort, episode):
    returns = Returns()
    while not effort.is_met(returns):
        returns.add(*episode(returns.episodes))
    return returns


def test_the_number_of_episodes_follows_their_spread_up_to_a_limit():
    assert played(THOROUGH, lambda n: (-50, 50)).episodes == 100
    assert played(THOROUGH, lambda n: (-13, 13)).episodes == 385  # to make up 5,000 steps
    assert played(THOROUGH, lambda n: ((-1) ** n, 1)).episodes == 10_000
    assert played(THOROUGH, lambda n: ((-1) ** n, 5000)).episodes == 20
    # A spread of 20 about a mean of 100 needs (20 / 1)² episodes for an error of 1%.
    spread = played(THOROUGH, lambda n: (100 + 20 * (-1) ** n, 50))
    assert spread.episodes == pytest.approx(400, abs=2)
    returns = [100 + 20 * (-1) ** n for n in range(spread.episodes)]
    assert spread.error == pytest.approx(statistics.stdev(returns) / len(returns) ** 0.5)


def test_a_rare_prize_is_not_missed_because_the_first_episodes_pay_nothing():
    assert played(CAREFUL, lambda n: (n % 50 == 49, 1 + n % 3)).mean == 0.02
