"""The E3631A's positive outputs. Ratings from python-ivi; accuracy not checked in the guide."""

from typing import NamedTuple


class Output(NamedTuple):
    most_v: float
    most_a: float
    gain: float  # of programming and of read-back alike
    offset_v: float
    resolution_v: float


OUTPUTS = {
    "P6V": Output(6.18, 5.15, gain=0.001, offset_v=5e-3, resolution_v=0.5e-3),
    "P25V": Output(25.75, 1.03, gain=0.0005, offset_v=10e-3, resolution_v=1.5e-3),
}
READING_S = 0.1
SETTLING_S = 0.05
