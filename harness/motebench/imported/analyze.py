"""From a capture file to its statistics and the charge and energy of each window."""

from dataclasses import dataclass, field
from pathlib import Path

from motebench.analysis.windows import NO_END, NO_START, Window
from motebench.errors import MotebenchError
from motebench.imported.envelope import Envelope
from motebench.imported.gates import MarkerGate, ThresholdGate
from motebench.imported.record import Options, Record
from motebench.imported.sweep import Sweep, too_many_windows
from motebench.imported.units import with_prefix

_HDF5_SIGNATURE = b"\x89HDF\r\n\x1a\n"


@dataclass(frozen=True)
class Figures:
    """One window. A figure that cannot be known is None, and `faults` or a note says why."""

    start_s: float
    sample_count: int
    faults: tuple[str, ...]
    duration_s: float | None = None
    charge_c: float | None = None
    mean_current_a: float | None = None
    energy_j: float | None = None
    net_energy_j: float | None = None


@dataclass(frozen=True)
class Analysis:
    channel: str
    channels: tuple[str, ...]
    marker: str | None
    unit: str | None
    sample_count: int
    sample_interval_s: float | None
    mean: float | None
    overrange_count: int
    lost_count: int
    gap_count: int
    supply_v: float | None
    burden_ohm: float
    idle_a: float | None
    total: Figures | None
    windows: list[Figures]
    notes: list[str]
    spans: list[Window] = field(repr=False)  # what was seen of each window, for the plot
    envelope: Envelope | None = field(repr=False)


def analyze(path: Path, options: Options, outline: bool = False) -> Analysis:
    """`outline` also keeps the envelope that a plot needs."""
    _check(options)
    try:
        return _analyze(_open(path, options), options, outline)
    except MotebenchError as error:
        raise MotebenchError(f"{path}: {error}") from None


def _check(options: Options) -> None:
    positive = {
        "--shunt": options.shunt_ohm,
        "--supply": options.supply_v,
        "--step": options.step_s,
        "--max-step": options.max_step_s,
        "--full-scale": options.full_scale,
    }
    for name, value in positive.items():
        if value is not None and not 1e-15 <= value <= 1e15:
            raise MotebenchError(f"{name} must be positive and of a physical size, not {value:g}")
    for name, value in (("--idle", options.idle_a), ("--burden", options.burden_ohm)):
        if abs(value or 0) > 1e15:
            raise MotebenchError(f"{name} must be of a physical size, not {value:g}")
    if options.hysteresis_a < 0 or (options.burden_ohm or 0) < 0:
        raise MotebenchError("--hysteresis and --burden cannot be negative")
    if options.marker and options.threshold_a is not None:
        raise MotebenchError("give --marker or --threshold, not both")
    if options.hysteresis_a and options.threshold_a is None:
        raise MotebenchError("--hysteresis needs --threshold")


def _open(path: Path, options: Options) -> Record:
    """Imports only the library that this file needs: each takes as long as a small analysis."""
    if not path.is_file():
        raise MotebenchError("it is not a regular file" if path.exists() else "no such file")
    with path.open("rb") as file:
        stored = file.read(len(_HDF5_SIGNATURE)) == _HDF5_SIGNATURE
    if stored:
        from motebench.imported.stored import open_stored

        return open_stored(path, options)
    from motebench.imported.text import open_text

    return open_text(path, options)


def _analyze(record: Record, options: Options, outline: bool) -> Analysis:
    gated = record.marker is not None or options.threshold_a is not None
    is_current = _is_current(record, options, needed=gated or options.supply_v is not None)
    sweep = _sweep(record, options, outline)
    burdens = (options.burden_ohm, options.shunt_ohm, record.burden_ohm, 0.0)
    circuit = _Circuit(
        options.supply_v or record.supply_v,
        next(burden for burden in burdens if burden is not None),
        _idle_current(record, options, sweep),
    )
    spans = sweep.windows if gated else []
    total = None
    if is_current and not gated:
        total = circuit.figures(sweep.windows[0], excused=(NO_START, NO_END))
    return Analysis(
        channel=record.channel,
        channels=record.channels,
        marker=record.marker,
        unit=record.unit,
        sample_count=sweep.samples.count,
        sample_interval_s=sweep.interval_s,
        mean=sweep.samples.mean,
        overrange_count=sweep.samples.over_range,
        lost_count=sweep.samples.lost,
        gap_count=sweep.gap_count,
        supply_v=circuit.supply_v,
        burden_ohm=circuit.burden_ohm,
        idle_a=circuit.idle_a,
        total=total,
        windows=[circuit.figures(window) for window in spans],
        notes=_notes(record, sweep, circuit, gated, is_current),
        spans=spans,
        envelope=sweep.envelope,
    )


def _is_current(record: Record, options: Options, needed: bool) -> bool:
    name = f"channel {record.channel!r}"
    if record.unit == "A" and options.shunt_ohm:
        raise MotebenchError(
            f"{name} is in amperes already, so --shunt does not apply; --burden gives the "
            "resistance in series with the mote"
        )
    if record.unit == "A" or (record.unit == "V" and options.shunt_ohm):
        return True
    if not needed and not options.shunt_ohm:
        return False
    if record.unit == "V":
        raise MotebenchError(f"{name} is in volts; give --shunt OHMS to turn it into a current")
    stated = f"is in {record.unit!r}" if record.unit else "names no unit"
    garbled = ", or the file's --encoding" if "\ufffd" in f"{record.channel}{record.unit}" else ""
    raise MotebenchError(
        f"{name} {stated}; give --unit (A, mA or uA, or V or mV with --shunt){garbled}"
    )


def _sweep(record: Record, options: Options, outline: bool) -> Sweep:
    def run(gate: MarkerGate | ThresholdGate | None) -> Sweep:
        return Sweep(record, options, gate, Envelope() if outline else None).run()

    if record.marker is None:
        if options.active_low or options.marker_level is not None:
            raise MotebenchError("--active-low and --marker-level need --marker")
        if options.threshold_a is None:
            return run(None)
        return run(ThresholdGate(options.threshold_a, options.hysteresis_a))
    given = record.marker_level if options.marker_level is None else options.marker_level
    sweep = run(gate := MarkerGate(given, options.active_low))
    if gate.settled_level() != gate.level:
        sweep = run(MarkerGate(gate.settled_level(), options.active_low))
    if sweep.too_many_windows:
        raise too_many_windows()
    return sweep


def _idle_current(record: Record, options: Options, sweep: Sweep) -> float | None:
    """A threshold gives none: the parts of a task that stay below it would count as idle."""
    if options.idle_a is not None:
        return options.idle_a
    resting = Sweep(record.idle, options, None).run().samples if record.idle else sweep.resting
    return None if resting.over_range else resting.mean


@dataclass(frozen=True)
class _Circuit:
    supply_v: float | None
    burden_ohm: float
    idle_a: float | None

    def figures(self, window: Window, excused: tuple[str, ...] = ()) -> Figures:
        faults = tuple(fault for fault in window.faults if fault not in excused)
        if not faults and window.duration_s <= 0:
            faults = ("no duration",)
        if faults:
            return Figures(window.start_s, window.sample_count, faults)
        energy_j = net_energy_j = None
        if self.supply_v is not None:
            energy_j = window.energy_j(self.supply_v, self.burden_ohm)
            if self.idle_a is not None:
                idle_w = (self.supply_v - self.burden_ohm * self.idle_a) * self.idle_a
                net_energy_j = energy_j - idle_w * window.duration_s
        return Figures(
            window.start_s,
            window.sample_count,
            faults,
            window.duration_s,
            window.charge_c,
            window.charge_c / window.duration_s,
            energy_j,
            net_energy_j,
        )


def _notes(
    record: Record, sweep: Sweep, circuit: _Circuit, gated: bool, is_current: bool
) -> list[str]:
    longest = with_prefix(sweep.max_step_s or 0.0, "s", 3)
    backwards = is_current and any(window.charge_c < 0 for window in sweep.windows)
    notes = {
        f"The file names no unit for {record.channel}; give --unit.": record.unit is None,
        "Give --shunt to turn volts into a current.": record.unit == "V" and not is_current,
        "Give --supply for energies.": is_current and circuit.supply_v is None,
        "Give --idle for energies above idle.": (
            gated and circuit.supply_v is not None and circuit.idle_a is None
        ),
        "Give --marker or --threshold to cut windows.": not gated,
        "No window was found.": gated and not sweep.windows,
        f"A step over {longest} is a gap; --max-step sets that limit.": sweep.gap_count > 0,
        "A charge is negative: check the probe's polarity and offset.": backwards,
    }
    return [note for note, applies in notes.items() if applies]
