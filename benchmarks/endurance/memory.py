"""Half an hour flat out: does memory level off?"""

import itertools
import time

from app.catalog import labs
from app.opening import fresh
from app.spec import make_spec
from benchmarks.claims import Verdict
from benchmarks.windows import megabytes, pass_time, real_window

SECONDS = 1800


def _watch(claim, seconds, pairings, seed):
    """Memory has levelled off if the last third's peak is within a tenth of the middle third's."""
    peaks, started = [0.0, 0.0, 0.0], time.monotonic()
    with real_window(1280, 720) as window:
        pairings, runs = iter(pairings), 0
        while (share := (time.monotonic() - started) / seconds) < 1:
            if pairing := next(pairings, None):
                window.workspace.open(fresh([make_spec(*pairing, seed)], "flat"))
                window.show()
                runs += 1
            pass_time(2)
            peaks[int(share * 3)] = max(peaks[int(share * 3)], megabytes())
        rounds = len(window.workspace.leader.record.history)
    measured = " then ".join(f"{peak:.0f}" for peak in peaks)
    extent = f"{runs} runs" if runs > 1 else f"{rounds:,} rounds"
    return Verdict(
        claim, f"{measured} MB; {extent} in {seconds / 60:g} minutes", peaks[2] < 1.1 * peaks[1]
    )


def check_cycling(scale, seed):
    every = itertools.cycle(labs.pairings())
    yield _watch("memory levels off, going through the labs", SECONDS * scale, every, seed)


def check_one_run(scale, seed):
    yield _watch("memory levels off in one run", SECONDS * scale, [("walker", "novelty")], seed)
