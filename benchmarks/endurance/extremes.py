"""Every setting at both ends of its range, in every pairing."""

import random
import traceback
import warnings

import numpy as np

from algorithms.api import InputError
from app.catalog import labs
from app.pool import cores, make_pool
from app.run import Budget, Run, frames
from app.spec import SECTIONS, make_spec
from benchmarks.claims import Verdict


def cases():
    for world, algorithm in labs.pairings():
        spec = make_spec(world, algorithm)
        for section in SECTIONS:
            for key, declared in spec.declared(section).items():
                if isinstance(declared.default, bool):
                    ends = [not spec.settings[section][key]]
                else:
                    ends = list(declared.choices) or [declared.low, declared.high]
                needed = {f"{section}.{k}": values[0] for k, values in declared.only_if.items()}
                for end in ends:
                    if end is not None and end != spec.settings[section][key]:
                        yield world, algorithm, needed | {f"{section}.{key}": end}


def fault(world, algorithm, settings):
    """What went wrong, if anything. A refusal is no fault."""
    size = make_spec(world, algorithm).declared("algorithm").get("population")
    small = {"algorithm.population": max(4, size.low)} if size else {}
    huge = size and settings.get("algorithm.population") == size.high
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", RuntimeWarning)
            run = Run(make_spec(world, algorithm, 1, small | settings))
            run.advance(Budget(rounds=1 if huge else 2))
            frame = frames.frame_of(run)
            if not huge:
                frames.replay(world, frame.request)
    except InputError:
        return None
    except Exception:
        return f"{world} {algorithm} {settings}: {traceback.format_exc(limit=-2)}"
    wanted = [frame.row[key] for key in ("best_so_far", "measure") if key in frame.row]
    return None if np.isfinite(wanted).all() else f"{world} {algorithm} {settings}: {frame.row}"


def check_extremes(scale, seed):
    tasks = list(cases())
    tasks = random.Random(seed).sample(tasks, min(len(tasks), round(len(tasks) * scale)))
    faults = []
    with make_pool(cores()) as pool:
        for _, found in pool.results(fault, tasks):
            if found:
                faults.append(found)
                print(found, flush=True)
    measured = f"{len(tasks) - len(faults)} of {len(tasks)}"
    yield Verdict("finite results or a clear refusal", measured, not faults)
