"""Limits typical of the InfiniiVision X-Series data sheets. Not checked against them."""

from motebench_instruments.ranges import ladder
from motebench_instruments.scpi.scope import ScopeData

# The most points outside raw mode (4000 X-Series Programmer's Guide, :WAVeform:POINts).
MEASUREMENT_RECORD = 62_500

DATA = ScopeData(
    volts_per_division=ladder((1, 1.5, 2, 2.5, 3, 4, 5, 6, 8), 1e-3, 5),
    seconds_per_division=ladder((1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8), 5e-6, 50),
    depths=(1000, 2000, 5000, 10_000, 20_000, 50_000, MEASUREMENT_RECORD),
    gain=0.03,
    offset_divisions=0.1,
    offset_v=2e-3,
    time_base=25e-6,
    noise_divisions=0.025,
    noise_v=100e-6,
    bandwidth_hz=20e6,
    conversion_s=0.4e-9,
    averages=True,
)
