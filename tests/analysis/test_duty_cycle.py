import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from motebench.analysis.duty_cycle import whole_cycles


@given(st.integers(500, 2400), st.integers(0, 2400), st.integers(1, 30))
def test_the_mean_is_the_long_run_mean_at_any_phase(period, phase, burst):
    current = np.where((np.arange(10_000) + phase) % period < burst, 20e-3, 5e-6)
    long_run = (burst * 20e-3 + (period - burst) * 5e-6) / period
    assert current[whole_cycles(current)].mean() == pytest.approx(long_run)


@pytest.mark.parametrize("current", [np.zeros(100), np.random.default_rng(0).normal(size=5000)])
def test_a_record_with_no_duty_cycle_is_kept_whole(current):
    assert whole_cycles(current) == slice(0, len(current))
