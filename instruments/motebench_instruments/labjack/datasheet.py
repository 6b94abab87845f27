"""Addresses and channel timing are from the LJM register map and the T-Series Datasheet, A-1-1.

Accuracy, noise and top rates were not checked against the datasheet.
"""

from dataclasses import dataclass

from motebench_instruments.ranges import Range

FIO_STATE = 2500
LOST_SAMPLE = -9999.0
LARGEST_BUFFER_BYTES = 32_768
TICK_S = 100e-9  # the scan interval is a whole number of these
APERTURE_S = 2e-6
TIME_BASE = 30e-6


@dataclass(frozen=True)
class Input:
    range: Range  # ± volts
    noise_v: float  # rms, at the stream's default resolution


@dataclass(frozen=True)
class Device:
    name: str
    product_id: int
    inputs: tuple[Input, ...]
    bits: int
    samples_per_s: float  # scans times addresses
    digital_lines: tuple[str, ...]
    has_amplifier: bool  # and so ranges, differential inputs and a triggered stream

    def channel_delay_s(self, samples_per_s: float) -> float:
        """From one address of a scan to the next."""
        return 8e-6 if samples_per_s > 60_000 else 15e-6


T7_DATA = Device(
    name="T7",
    product_id=7,
    inputs=(
        Input(Range(0.1, 0.03, 0.03), noise_v=21e-6),
        Input(Range(1, 0.01, 0.01), noise_v=48e-6),
        Input(Range(10, 0.01, 0.01), noise_v=316e-6),
    ),
    bits=16,
    samples_per_s=100_000,
    digital_lines=tuple(f"FIO{line}" for line in range(8)),
    has_amplifier=True,
)
# Only the ±10 V inputs: the 0 to 2.5 V ones would clip the noise of a zero current.
T4_DATA = Device(
    name="T4",
    product_id=4,
    inputs=(Input(Range(10, 0.1, 0.1), noise_v=4e-3),),
    bits=12,
    samples_per_s=40_000,
    digital_lines=tuple(f"FIO{line}" for line in range(4, 8)),
    has_amplifier=False,
)
