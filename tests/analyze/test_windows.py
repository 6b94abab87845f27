from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from motebench.analysis.windows import EvenCutter, TimedCutter, cut_windows


def timed(current, marker, times, max_step_s=np.inf):
    cutter = TimedCutter(max_step_s)
    return cutter.feed(*map(np.array, (current, marker, times))) + cutter.finish()


def test_edges_lie_midway_between_samples():
    (window,) = cut_windows(np.array([1.0, 2, 3, 1]), np.array([0, 1, 1, 0]), 0.5, start_s=10)
    assert (window.start_s, window.duration_s, window.sample_count) == (10.25, 1.0, 2)
    assert (window.charge_c, window.current_squared_a2s, window.whole) == (2.5, 6.5, True)
    assert window.energy_j(3.0, burden_ohm=0.5) == 7.5 - 3.25


def test_an_offset_can_be_taken_off_afterwards():
    current, marker = np.array([1.0, 2, 3, 1]), np.array([0, 1, 1, 0])
    (raw,), (zeroed,) = cut_windows(current, marker, 0.5), cut_windows(current - 1, marker, 0.5)
    assert raw.less_offset(1.0) == zeroed


def test_uneven_samples_are_weighted_by_their_width():
    (window,) = timed([0.0, 2, 4, 0], [0, 1, 1, 0], [0.0, 1, 4, 6])
    assert (window.start_s, window.duration_s, window.charge_c) == (0.5, 4.5, 2 * 2 + 4 * 2.5)


def test_each_fault_spoils_its_own_window_alone():
    current = np.array([1, 0, np.inf, 0, 1, np.inf, np.nan, 0, 1])
    windows = cut_windows(current, np.arange(9) % 2 == 0, 1.0)
    assert [window.faults for window in windows] == [
        ("no start edge",),
        ("over range",),
        (),
        ("gap",),
        ("no end edge",),
    ]


@pytest.mark.parametrize(("late_from", "whole"), [(1, 1), (2, 0), (3, 0), (4, 0), (5, 1)])
def test_a_gap_counts_inside_a_window_and_at_its_edges(late_from, whole):
    times = np.arange(6.0) + (np.arange(6) >= late_from)
    (window,) = timed(np.ones(6), [0, 0, 1, 1, 0, 0], times, max_step_s=1.5)
    assert window.whole == whole


def test_duration_is_unbiased_over_the_sampling_phase():
    durations = []
    for phase in (np.arange(100) + 0.5) / 100:
        times = np.arange(10) + phase
        (window,) = cut_windows(np.ones(10), (times > 2) & (times < 5.3), 1.0, phase)
        durations.append(window.duration_s)
    assert np.mean(durations) == pytest.approx(3.3)


@given(
    st.lists(st.tuples(st.integers(-9, 9), st.booleans()), min_size=1, max_size=30),
    st.lists(st.integers(0, 30), max_size=8),
)
def test_chunking_and_timestamps_change_nothing(samples, cuts):
    current, marker = map(np.array, zip(*samples, strict=True))
    times = np.arange(len(current), dtype=float)
    parts = [slice(*ends) for ends in pairwise([0, *sorted(cuts), 30])]
    even, uneven = EvenCutter(1.0), TimedCutter(1.5)
    expected = cut_windows(current, marker, 1.0)
    assert sum(window.charge_c for window in expected) == current[marker].sum()
    assert [w for p in parts for w in even.feed(current[p], marker[p])] + even.finish() == expected
    found = [w for p in parts for w in uneven.feed(current[p], marker[p], times[p])]
    found += uneven.finish()
    assert [w.faults for w in found] == [w.faults for w in expected]
    assert [w for w in found if w.whole] == [w for w in expected if w.whole]
