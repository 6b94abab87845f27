"""The digitize functions. Resistances are from Keithley's Check_Burden_Voltage.tsp example.

One-year accuracy, noise and timing were not checked against the data sheet.
"""

import math

from motebench_instruments.ranges import Range
from motebench_instruments.scpi.multimeter import MultimeterData

SLOWEST_RATE, FASTEST_RATE = 1000, 1_000_000

DATA = MultimeterData(
    current_ranges=(
        Range(100e-6, 0.07, 0.05, burden_ohm=1040),
        Range(1e-3, 0.07, 0.03, burden_ohm=131),
        Range(0.01, 0.05, 0.03, burden_ohm=12.5),
        Range(0.1, 0.05, 0.03, burden_ohm=1.24),
        Range(1, 0.07, 0.03, burden_ohm=0.27),
    ),
    voltage_ranges=(Range(0.1, 0.04, 0.02), Range(1, 0.03, 0.01), Range(10, 0.03, 0.01)),
    memory=6_000_000,
    time_base=100e-6,
    longest_latency_s=1e-6,
)


def noise_of_aperture(aperture_s: float) -> float:
    """Rms, as a fraction of the range. A reading is the mean of one conversion a microsecond."""
    return 2e-4 / math.sqrt(aperture_s * FASTEST_RATE)
