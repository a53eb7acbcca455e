"""TD errors against Schultz, Dayan and Montague's three cases, and against closed forms."""

import numpy as np
import pytest
from scipy.stats import binom

from algorithms.api import InputError
from app.run import Budget, Run
from app.run.frames import frame_of, replay
from app.spec import make_spec
from sim.records.conditioning import CUE_STEP, STEPS

DUE = CUE_STEP + 10


def trained(trials, **settings):
    named = {key.replace("__", "."): value for key, value in settings.items()}
    run = Run(make_spec("conditioning", "td", 0, named))
    run.advance(Budget(evaluations=trials))
    return run


def session(run, more=0):
    run.advance(Budget(evaluations=run.round + more))
    return replay("conditioning", frame_of(run).request)


def only(errors):
    """A trial's errors: 0 but for these steps."""
    return pytest.approx([errors.get(step, 0) for step in range(STEPS)], abs=1e-4)


def test_the_first_juice_is_a_surprise():
    assert session(trained(1)).trial.errors.tolist() == only({DUE: 1})


def test_after_training_the_burst_is_at_the_cue():
    shown = session(trained(100))
    assert shown.trial.errors.tolist() == only({CUE_STEP: 1})
    assert shown.predicted.errors.tolist() == only({CUE_STEP: 1})
    assert shown.unexpected.errors.tolist() == only({DUE: 1})
    assert shown.omitted.errors.tolist() == only({CUE_STEP: 1, DUE: -1})


def test_withholding_gives_one_dip_just_when_the_juice_was_due():
    run = trained(100)
    run.command("world", "withhold", True)
    withheld, following = session(run, 1).trial, session(run, 1).trial
    assert (withheld.juice, following.juice) == (0, 1)
    assert withheld.errors.tolist() == only({CUE_STEP: 1, DUE: -1})
    assert run.record.history.column("reward_error")[-2:] == pytest.approx([-1, 0.3])


def test_withholding_takes_true_or_false():
    with pytest.raises(InputError, match="true or false"):
        trained(1).command("world", "withhold", "yes")


def test_the_burst_travels_back_as_a_binomial_wave():
    """In trial n + 1, the error k steps before the juice is the chance of k successes in n."""
    errors = trained(30).loop.algorithm.insight().errors
    trial, back = np.arange(30)[:, None], np.arange(10)
    assert errors[:, DUE:CUE_STEP:-1] == pytest.approx(binom.pmf(back, trial, 0.3))
    assert errors[:, CUE_STEP] == pytest.approx(binom.sf(9, trial[:, 0], 0.3))


def test_a_full_trace_is_the_rescorla_wagner_rule():
    history = trained(10, algorithm__trace=1).record.history
    assert history.column("reward_error") == pytest.approx(0.7 ** np.arange(10))
    assert history.column("cue_error") == pytest.approx(1 - 0.7 ** np.arange(10))


def test_discounting_shrinks_the_burst_at_the_cue():
    run = trained(100, algorithm__gamma=0.9, world__delay=1.0, world__juice=2)
    assert session(run).predicted.errors.tolist() == only({CUE_STEP: 2 * 0.9**5})
    assert run.loop.metrics()["accuracy"] == pytest.approx(1)


def test_early_juice_gives_a_burst_and_then_a_dip():
    run = trained(100)
    run.change("world", {"delay": 1.0})
    assert session(run, 1).trial.errors.tolist() == only({CUE_STEP: 1, CUE_STEP + 5: 1, DUE: -1})


def test_extinction_undoes_the_prediction():
    run = trained(100, world__extinction=True, world__extinction_after=100)
    assert session(run).trial.juice == 1
    assert session(run, 1).trial.errors.tolist() == only({CUE_STEP: 1, DUE: -1})
    assert session(run, 100).trial.errors.tolist() == only({})


def test_success_is_when_every_prediction_is_within_a_twentieth():
    first = next(trials for trials in range(100) if binom.sf(9, trials, 0.3) >= 0.95)
    assert trained(100).loop.solved_at == first


def test_a_trial_taken_step_by_step_shows_only_what_has_happened():
    run = trained(3)
    for _ in range(DUE):
        run.step()
    before = replay("conditioning", frame_of(run).request).trial
    run.step()
    after = replay("conditioning", frame_of(run).request).trial
    assert (len(before.errors), before.juice, after.juice) == (DUE, 0, 1)
    assert after.errors[-1] == pytest.approx(0.7**3)
