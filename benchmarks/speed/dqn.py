"""DQN on Gymnasium's CartPole-v1, beside Stable-Baselines3's tuned run. One `Watch` times both.

Our time includes the run's own tests of its policy. The peer's network is 4 times as wide.

The peer needs PyTorch, so it may live in an environment of its own: set TWOCLOCKS_SB3_PYTHON to
that environment's interpreter.
"""

import json
import os
import random
import statistics
import subprocess
import sys
from pathlib import Path

from app.run import Run
from app.spec import make_spec
from benchmarks.peers.cart_pole_watch import SOLVED, STEPS, Watch
from benchmarks.speed import Figure

SEEDS = range(5)
ROOT = Path(__file__).parents[2]


def _ours(seed):
    run = Run(make_spec("gym:CartPole-v1", "dqn", seed))
    greedy, features = run.loop.algorithm.greedy(random.Random(0)), run.loop.environment.see
    watch = Watch(lambda seen: greedy(features(seen)))
    while run.loop.steps < STEPS:
        run.next_round()
        watch.after(run.loop.steps)
    return watch.result()


def _theirs(seed):
    python = os.environ.get("TWOCLOCKS_SB3_PYTHON", sys.executable)
    command = [python, "-m", "benchmarks.peers.sb3_cart_pole", str(seed)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    if "ModuleNotFoundError" in done.stderr:
        raise ModuleNotFoundError(name="stable_baselines3 (see TWOCLOCKS_SB3_PYTHON)")
    if done.returncode:
        raise RuntimeError(done.stderr)
    return json.loads(done.stdout)


def _figure(title, key, ours, theirs, remark):
    mine, peers = (statistics.median(run[key] for run in runs) for runs in (ours, theirs))
    return Figure(
        f"DQN's time {title}, as a share of Stable-Baselines3's",
        f"{mine / peers:.2f} ({mine:.1f} against {peers:.1f} s, medians of {len(SEEDS)} seeds; "
        f"{remark(ours)} against {remark(theirs)})",
        "at most 0.5",
        mine / peers <= 0.5,
    )


def _passes(runs):
    return f"{sum(run['first'] <= run['whole'] for run in runs)} pass"


def _ends(runs):
    return "last policies of " + ", ".join(f"{run['last']:.0f}" for run in runs)


def measure_dqn():
    theirs, ours = zip(*((_theirs(seed), _ours(seed)) for seed in SEEDS), strict=True)
    yield _figure(f"to first average {SOLVED}", "first", ours, theirs, _passes)
    yield _figure(f"for {STEPS:,} steps", "whole", ours, theirs, _ends)
