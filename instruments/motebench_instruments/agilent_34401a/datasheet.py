"""Shunts, apertures, rates and noise are from the 34401A User's Guide.

One-year accuracy, the burden limits and the trigger latency were not checked against it.
"""

from motebench_instruments.ranges import Range
from motebench_instruments.scpi.multimeter import Integration, MultimeterData

SET_UP_S = 0.02  # from INITiate until a trigger is taken

DATA = MultimeterData(
    # The burden lies between the shunt alone and the guide's limit, which includes the fuses.
    current_ranges=(
        Range(0.01, 0.050, 0.020, burden_ohm=5.5),
        Range(0.1, 0.050, 0.005, burden_ohm=5.5),
        Range(1, 0.100, 0.010, burden_ohm=0.4, burden_tolerance=0.75),
        Range(3, 0.120, 0.020, burden_ohm=0.4, burden_tolerance=0.75),
    ),
    voltage_ranges=(
        Range(0.1, 0.0050, 0.0035),
        Range(1, 0.0040, 0.0007),
        Range(10, 0.0035, 0.0005),
    ),
    memory=512,
    time_base=0.002,  # assumed: there is no sample timer, and the rates are nominal
    longest_latency_s=1e-3,
)


def integrations(line_hz: float) -> tuple[Integration, ...]:
    return (
        Integration(0.02, aperture_s=400e-6, step_s=1e-3, noise=1e-4),
        Integration(0.2, aperture_s=3e-3, step_s=1 / 300, noise=1e-5),
        Integration(1, aperture_s=1 / line_hz, step_s=1 / line_hz, noise=1e-5),
        Integration(10, aperture_s=10 / line_hz, step_s=10 / line_hz, noise=1e-6),
        Integration(100, aperture_s=100 / line_hz, step_s=100 / line_hz, noise=3e-7),
    )


NPLCS = tuple(each.nplc for each in integrations(60))
