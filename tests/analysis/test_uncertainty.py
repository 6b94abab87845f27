import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from motebench.analysis.uncertainty import Estimate, Source, average, replicates_needed, within


def test_scatter_alone_gives_students_interval():
    mean = average([Estimate(x) for x in (1.0, 2.0, 3.0, 4.0, 5.0)], "x")
    assert mean.value == 3
    assert mean.half_width == pytest.approx(4.604 * math.sqrt(2.5 / 5), rel=1e-3)  # t tables


def test_limits_alone_give_their_exact_quantiles():
    one = within(0, "gain", "a", 1)
    assert one.half_width == pytest.approx(0.99, abs=0.003)
    assert (one + within(0, "gain", "b", 1)).half_width == pytest.approx(1.8, abs=0.01)


@given(st.lists(st.floats(0.01, 3), max_size=4), st.floats(0.001, 2), st.integers(2, 30))
def test_the_interval_holds_99_percent_of_simulated_errors(limits, error, freedom):
    random = np.random.default_rng(1)
    terms = {Source("gain", str(i)): limit for i, limit in enumerate(limits)}
    estimate = Estimate(0, terms | {Source("scatter", "s", freedom): error})
    draws = error * random.standard_t(freedom, 40_000)
    draws += sum(random.uniform(-limit, limit, len(draws)) for limit in limits)
    assert 0.987 < np.mean(np.abs(draws) <= estimate.half_width) < 0.994


def test_a_shared_gain_cancels_in_a_ratio_and_survives_averaging():
    gain = within(1, "gain", "range", 0.03)
    assert ((gain * 11) / (gain * 10)).half_width == pytest.approx(0, abs=1e-12)
    assert (gain * 11 - gain * 10).half_width == pytest.approx(0.0297, rel=0.01)
    assert average([gain * 10] * 100, "x").half_width == pytest.approx(0.297, rel=0.01)
    assert ((gain * 11) / (within(1, "gain", "other", 0.03) * 10)).half_width > 0.05


def test_sampling_to_a_precision_keeps_coverage():
    random, held, trials = np.random.default_rng(2), 0, 3000
    for _ in range(trials):
        values = list(random.normal(100, 1, 4))
        values += list(random.normal(100, 1, replicates_needed(values, 0.02) - 4))
        mean = average([Estimate(value) for value in values], "x", first_stage=4)
        assert mean.half_width <= 0.0205 * mean.value
        held += mean.low <= 100 <= mean.high
    assert held / trials > 0.985
