"""Avrora's log of each device's current, which it writes at every change."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from motebench.avrora.output import AvroraError

CLOCK_HZ = 7_372_800  # both are fixed in Avrora's Mica2
SUPPLY_V = 3.0
SENSOR_BOARD = "SensorBoard"  # Avrora never turns it off
_TOTALS_AGREE = 1e-6


@dataclass(frozen=True)
class EnergyLog:
    """Row i of each device's amperes holds from `cycles[i]`. The last row ends the run."""

    cycles: NDArray[np.float64]
    amperes: dict[str, NDArray[np.float64]]

    def charge_c(self, until: ArrayLike) -> NDArray[np.float64]:
        """Drawn by a mote without a sensor board, from reset until each of these cycles."""
        bare = np.sum([a for device, a in self.amperes.items() if device != SENSOR_BOARD], axis=0)
        return self._integral(bare, until) / CLOCK_HZ

    def active_cycles(self, start: int, end: int) -> int:
        cpu = self.amperes["CPU"]
        before, after = self._integral(cpu == cpu[0], [start, end])  # it leaves reset awake
        return round(float(after - before))

    def check_against(self, reported_j: Mapping[str, float]) -> None:
        """The printed totals confirm that the log is whole, and the clock and supply with it."""
        for device, amperes in self.amperes.items():
            logged_j = SUPPLY_V * float(self._integral(amperes, self.cycles[-1])) / CLOCK_HZ
            if not math.isclose(logged_j, reported_j.get(device, math.nan), rel_tol=_TOTALS_AGREE):
                raise AvroraError(
                    f"Avrora's energy log gives {logged_j:.7g} J for {device}, "
                    f"and its report {reported_j.get(device, 'nothing')}"
                )

    def _integral(self, levels: ArrayLike, until: ArrayLike) -> NDArray[np.float64]:
        sums = np.append(0.0, np.cumsum(np.asarray(levels)[:-1] * np.diff(self.cycles)))
        return np.asarray(np.interp(np.asarray(until, np.float64), self.cycles, sums))


def parse_energy_log(text: str) -> EnergyLog:
    """Between the first and last rows come pairs: the cycle before a change, and the change."""
    try:
        header, *lines = text.splitlines()
        devices = header.split()[1:-1]
        if "CPU" not in devices or len(lines) < 2 or len(lines) % 2:
            raise ValueError("it is cut short")
        rows = np.loadtxt([*lines[::2], lines[-1]], usecols=range(len(devices) + 1))
    except ValueError as error:
        raise AvroraError(f"Avrora's energy log cannot be read: {error}") from None
    return EnergyLog(rows[:, 0], dict(zip(devices, rows[:, 1:].T, strict=True)))
