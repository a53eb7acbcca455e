"""Kills a process again and again while it saves, and checks that its files still open."""

import multiprocessing
import random
import time

from algorithms.api import InputError
from app import storage
from app.folders import home
from app.run import Budget, Run
from app.spec import make_spec
from app.storage import autosaves
from benchmarks.claims import Verdict


def save_for_ever(path, autosaved, ready):
    """Autosave and save without a pause, so that every kill interrupts a write."""
    run = Run(make_spec("landscape", "ga"))
    run.advance(Budget(rounds=100))
    storage.save(path, [run.record])
    ready.send(True)
    while True:
        autosaves.put(autosaved, [run.record])
        storage.save(path, [run.record])


def check_kills(scale, seed):
    rng, context = random.Random(seed), multiprocessing.get_context("spawn")
    path, count, whole = home("saved.twoclocks"), max(1, round(50 * scale)), 0
    autosaved = autosaves.new_path([make_spec("landscape", "ga")])
    for _ in range(count):
        ours, theirs = context.Pipe()
        process = context.Process(target=save_for_ever, args=(path, autosaved, theirs))
        process.start()
        ours.recv()
        time.sleep(rng.uniform(0, 0.3))
        process.kill()
        process.join()
        try:
            whole += all(storage.load(left) for left in home().rglob(f"*{storage.SUFFIX}"))
        except InputError as error:
            print(error)
    yield Verdict("every file opens after a kill", f"{whole} of {count} kills", whole == count)
