"""Chasing the goal fails in a deceptive maze, where seeking novelty succeeds."""

from benchmarks.claims import at_least, at_most

HARD = {"world.map": "hard"}


def solved(tally, algorithm, seeds, budget, settings=None):
    """For each seed, whether a robot reached the goal within the budget."""
    runs = tally.runs("maze", algorithm, seeds, settings, evaluations=budget, until_solved=True)
    return [run["solved_at"] is not None and run["solved_at"] <= budget for run in runs]


def claim_hook(tally):
    seeds = tally.seeds(20, quick=3)
    for algorithm, bound, wanted in (
        ("novelty", at_least, 18),
        ("map-elites", at_least, 15),
        ("ga", at_most, 4),
        ("random", at_most, 2),
    ):
        claim = f"{algorithm} solves the hook within 5,000 evaluations"
        yield bound(claim, solved(tally, algorithm, seeds, 5000), wanted, 20)


def claim_q_learning(tally):
    episodes = 600 if tally.quick else 5000
    runs = tally.runs("maze", "q-learning", tally.seeds(20), evaluations=episodes)
    claim = f"Q-learning's greedy path solves the hook after {episodes:,} episodes"
    yield at_least(claim, (run["metrics"]["reached"] for run in runs), 18, 20)


def claim_q_learning_in_the_published_mazes(tally):
    """Their walls run through the learner's squares, where the hook's lie between them."""
    for name in ("medium", "hard"):
        settings = {"world.map": name}
        runs = tally.runs("maze", "q-learning", tally.seeds(20, quick=1), settings, evaluations=600)
        claim = f"Q-learning's greedy path solves the {name} maze after 600 episodes"
        yield at_least(claim, (run["metrics"]["reached"] for run in runs), 18, 20)


def claim_no_deception(tally):
    for name in ("open", "wall"):
        outcomes = solved(tally, "ga", tally.seeds(20), 5000, {"world.map": name})
        yield at_least(f"ga solves the map '{name}' within 5,000 evaluations", outcomes, 18, 20)


def claim_hard_maze(tally):
    """The few-seed check leaves out the two that fail, which take their whole budget to do so."""
    seeds, words = tally.seeds(20), "solves the hard maze within 50,000 evaluations"
    yield at_least(f"novelty {words}", solved(tally, "novelty", seeds, 50_000, HARD), 18, 20)
    for algorithm in () if tally.quick else ("ga", "random"):
        yield at_most(f"{algorithm} {words}", solved(tally, algorithm, seeds, 50_000, HARD), 4, 20)
