"""Tries the shunt, the marker and the trigger with the empty task, as a run would use them."""

from dataclasses import replace

from motebench.analysis.measurement import measure
from motebench.boards import Board
from motebench.doctor.findings import Findings
from motebench.errors import MotebenchError
from motebench.firmware import Image
from motebench.mote import MoteSilent
from motebench.runner.jobs import Job
from motebench.runner.planning import pilot
from motebench.runner.procedure import ZERO_S, Session
from motebench.tasks.model import EMPTY_CALL, Task, Trial
from motebench.testbed.bench import Bench
from motebench.testbed.plausibility import WiringFault, check_zeros
from motebench_instruments.errors import NoTrigger, Overload
from motebench_instruments.interfaces import Acquisition

MARKER_REPEAT = 2_000  # some milliseconds, which every meter sees
MARKER_WAIT_S = 0.5


class Wires:
    def __init__(self, bench: Bench, image: Image, board: Board) -> None:
        self._bench, self._board = bench, board
        self._job = Job(
            testbed=bench.testbed,
            run_seed=0,
            point="doctor",
            seed=0,
            image=image,
            board=board,
            trial=Trial(EMPTY_CALL),
            computes=True,
            idle_s=Task.idle_s,
            slack_s=Task.slack_s,
            fixed_repeat=None,
            precision=None,
            plan=None,
        )
        self._session = Session(bench, self._job)

    def check_all(self, findings: Findings) -> None:
        checks = {"supply off": self._dead, "marker": self._marker, "trigger wire": self._trigger}
        sound = [findings.check(subject, check) for subject, check in checks.items()]
        if all(sound) and findings.check("current", self.check_current):
            self._note_peak(findings)

    def check_current(self) -> str:
        try:
            plan = replace(pilot(self._session), sleep_peak_a=None)
            metrics = measure(Session(self._bench, self._job).capture(plan).capture, "").metrics
        except Overload as error:
            raise WiringFault(
                f"clipping: {error}; check that shunt_ohm is the shunt's value, the probe's "
                "attenuation, and that the meter's leads are not reversed"
            ) from None
        active_a = metrics["charge"].value / metrics["duration"].value
        return (
            f"{active_a * 1e3:.2f} mA computing, {metrics['idle_current'].value * 1e3:.2f} mA idle"
        )

    def _dead(self) -> str:
        if not self._bench.power_off():
            return "not tried, since the supply is manual"
        try:
            check_zeros({"zero": self._session.record(self._board.peak_current_a, ZERO_S)})
        except Overload as error:
            raise WiringFault(
                f"{error} with the supply off: the mote is fed through its UART, trigger or "
                "marker wire, or the meter's input is open"
            ) from None
        return "the mote is dead, and no current flows"

    def _marker(self) -> str:
        meter, peak_a = self._bench.meter, self._board.peak_current_a
        wire = f"the marker wire from {self._board.marker_pin}"
        self._session.boot()
        try:
            resting = self._session.record(peak_a, ZERO_S).record.marker
            if resting is not None and resting.all():
                raise WiringFault(
                    f"{wire} is stuck high: it touches a supply, or has come off an input that "
                    "is pulled up"
                )
        except Overload:
            pass  # the check of the current names it
        meter.configure(Acquisition(peak_a, ZERO_S, True, MARKER_WAIT_S))
        meter.arm()
        self._session.rehearse(EMPTY_CALL, MARKER_REPEAT)
        try:
            meter.fetch()
        except Overload:
            pass
        except NoTrigger:
            fault = "is off, or on another input" if meter.has_marker_channel else "is off or stuck"
            raise WiringFault(f"the mote ran, and the meter saw no edge: {wire} {fault}") from None
        return f"the meter sees {self._board.marker_pin}"

    def _trigger(self) -> str:
        self._session.boot()
        self._session.arm(1)
        try:
            self._session.disarm()
        except MoteSilent:
            raise MotebenchError(
                f"the mote ignores the trigger: check the wire from {self._bench.trigger.identity} "
                f"to {self._board.trigger_pin}, their common ground, and trigger.options.line"
            ) from None
        return f"a pulse on {self._board.trigger_pin} starts the task"

    def _note_peak(self, findings: Findings) -> None:
        board = self._board
        settings = self._bench.meter.configure(Acquisition(board.peak_current_a, ZERO_S, False))
        left_v = self._bench.testbed.supply.volts - board.peak_current_a * settings.burden_ohm
        if left_v < board.min_supply_v:
            findings.add(
                "note",
                "brown-out",
                f"at its peak of {board.peak_current_a * 1e3:g} mA the mote would have "
                f"{left_v:.2f} V of the {board.min_supply_v:g} V that it needs, so radio tasks "
                "may be refused; use a smaller shunt",
            )
