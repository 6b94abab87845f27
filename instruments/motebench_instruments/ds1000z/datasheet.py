"""Codes are from the DS1000Z Programming Guide. Limits were not checked against the data sheet."""

from motebench_instruments.ranges import ladder
from motebench_instruments.scpi.scope import ScopeData

CODES_PER_DIVISION = 25
MIDDLE_CODE = 127
MOST_BYTES_PER_READ = 250_000

DATA = ScopeData(
    volts_per_division=ladder((1, 1.5, 2, 2.5, 3, 4, 5, 6, 8), 1e-3, 5),
    seconds_per_division=ladder((1, 2, 5), 10e-6, 50),
    depths=(6000, 60_000, 600_000, 6_000_000),  # with two channels on
    gain=0.03,
    offset_divisions=0.1,
    offset_v=2e-3,
    time_base=25e-6,
    noise_divisions=0.025,
    noise_v=100e-6,
    bandwidth_hz=20e6,
    conversion_s=2e-9,
    averages=False,
    time_divisions=12,
)
