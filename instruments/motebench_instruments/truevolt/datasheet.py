"""Memory and status bits are from the Truevolt Operating and Service Guide.

One-year accuracy, burden (the limit over the range), noise and timing were not checked against it.
"""

import math

from motebench_instruments.ranges import Range
from motebench_instruments.scpi.multimeter import MultimeterData

WAITING_FOR_TRIGGER = 1 << 5  # in the operation register
TIMER_NOT_MET = 1 << 2  # in the questionable registers
MEMORY_OVERFLOW = 1 << 14

DATA_34465A = MultimeterData(
    current_ranges=(
        Range(10e-6, 0.050, 0.002, burden_ohm=1100),
        Range(100e-6, 0.050, 0.001, burden_ohm=1100),
        Range(1e-3, 0.050, 0.005, burden_ohm=110),
        Range(0.01, 0.050, 0.020, burden_ohm=2.7),
        Range(0.1, 0.050, 0.005, burden_ohm=2.7),
        Range(1, 0.080, 0.010, burden_ohm=0.4, burden_tolerance=0.75),
    ),
    voltage_ranges=(
        Range(0.1, 0.0050, 0.0035),
        Range(1, 0.0035, 0.0004),
        Range(10, 0.0030, 0.0004),
    ),
    memory=50_000,
    time_base=100e-6,
    longest_latency_s=1e-6,
)
# Its NPLC settings are taken to be timed as the 34401A's, which it replaces.
DATA_34461A = MultimeterData(
    current_ranges=(
        Range(100e-6, 0.050, 0.025, burden_ohm=110),
        Range(1e-3, 0.050, 0.006, burden_ohm=110),
        Range(0.01, 0.050, 0.020, burden_ohm=5),
        Range(0.1, 0.050, 0.005, burden_ohm=5),
        Range(1, 0.100, 0.010, burden_ohm=0.4, burden_tolerance=0.75),
    ),
    voltage_ranges=(
        Range(0.1, 0.0050, 0.0035),
        Range(1, 0.0040, 0.0007),
        Range(10, 0.0035, 0.0005),
    ),
    memory=10_000,
    time_base=0.002,  # assumed: there is no sample timer, and the rates are nominal
    longest_latency_s=10e-6,
)
SHORTEST_APERTURE_S = 20e-6  # on a 34465A with digitizing


def noise_of_aperture(aperture_s: float) -> float:
    """Rms, as a fraction of the range."""
    return 1e-4 * math.sqrt(SHORTEST_APERTURE_S / aperture_s)
