"""An idle mote may wake regularly. Its mean current is that of whole cycles."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

LEAD_SAMPLES = 2  # a wake-up can begin in the samples before the first high one
REGULARITY = 0.1  # the spread of the times between wake-ups, as a share of the shortest


def whole_cycles(current: NDArray[Any]) -> slice:
    """From one regular wake-up to a later one, or the whole record if it has no such pattern."""
    high = current > (np.median(current) + current.max(initial=-np.inf)) / 2
    rises = np.flatnonzero(high[1:] & ~high[:-1]) + 1 - LEAD_SAMPLES
    rises = rises[rises >= 0]
    gaps = np.diff(rises)
    if len(gaps) < 2 or np.ptp(gaps) > REGULARITY * gaps.min() or gaps.sum() < len(current) / 2:
        return slice(0, len(current))
    return slice(int(rises[0]), int(rises[-1]))
