"""Results on Gymnasium's tasks with the defaults, on episodes that had no part in choosing them."""

from benchmarks.claims import Verdict, median
from benchmarks.claims.cart_pole import results_reach

BLACKJACK_STEPS = 35_000
"""About what 500 genomes take to be scored."""


def claim_dqn(tally):
    runs = tally.runs("gym:CartPole-v1", "dqn", tally.seeds(10, quick=1))
    yield results_reach("DQN on CartPole-v1", runs, "mean_return", 475)
    if not tally.quick:
        runs = tally.runs("gym:Acrobot-v1", "dqn", tally.seeds(10))
        yield results_reach("DQN on Acrobot-v1", runs, "mean_return", -120)


def claim_blackjack(tally):
    seeds = tally.seeds(6, quick=1)
    learned, evolved = (
        tally.runs("gym:Blackjack-v1", name, seeds, steps=BLACKJACK_STEPS)
        for name in ("q-learning", "ga")
    )
    wins = sum(
        ours["metrics"]["mean_return"] > theirs["metrics"]["mean_return"]
        for ours, theirs in zip(learned, evolved, strict=True)
    )
    medians = f"{median(learned, 'mean_return'):.3f} against {median(evolved, 'mean_return'):.3f}"
    yield Verdict(
        "on unseen hands of Blackjack, Q-learning beats the genetic algorithm in every seed",
        f"{wins} of {len(seeds)}; medians {medians}",
        wins == len(seeds),
    )
