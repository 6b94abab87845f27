"""Limits typical of each family's data sheets. Not checked against them."""

from dataclasses import replace

from motebench_instruments.ranges import ladder
from motebench_instruments.scpi.scope import ScopeData

CODES_PER_DIVISION = 25 * 256  # with two bytes a point

DPO4000 = ScopeData(
    volts_per_division=ladder((1, 1.5, 2, 2.5, 3, 4, 5, 6, 8), 1e-3, 5),
    seconds_per_division=ladder((1, 2, 4), 4e-6, 100),
    depths=(1000, 10_000, 100_000, 1_000_000),
    gain=0.03,
    offset_divisions=0.1,
    offset_v=2e-3,
    time_base=25e-6,
    noise_divisions=0.03,
    noise_v=100e-6,
    bandwidth_hz=20e6,
    conversion_s=0.4e-9,
    averages=True,
)
DPO2000 = replace(
    DPO4000,
    volts_per_division=ladder((1, 2, 5), 2e-3, 5),
    seconds_per_division=ladder((1, 2, 4), 20e-6, 100),
    depths=(100_000, 1_000_000),
    conversion_s=1e-9,
    averages=False,
)
TDS = replace(
    DPO2000,
    seconds_per_division=ladder((1, 2.5, 5), 5e-6, 50),
    depths=(2500,),
    time_base=50e-6,
)
