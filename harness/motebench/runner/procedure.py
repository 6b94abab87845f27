"""One capture, from power-up to the mote's reply. It is the same on every testbed."""

from dataclasses import dataclass
from random import Random
from statistics import fmean

from motebench.analysis.capture import Capture, Conditions, Reading
from motebench.mote import Mote, Reply
from motebench.runner.jobs import Job, Plan
from motebench.tasks.model import EMPTY_CALL, Call, Fields
from motebench.testbed.bench import Bench
from motebench_instruments.interfaces import Acquisition

SAMPLES = 10_000
ZERO_S = 0.05
SLEEP_S = 2.0  # TinyOS on the TelosB wakes every 2 s
SETTLE_S = 0.02
PULSE_SPACING_S = 0.3  # Contiki ignores the trigger for 250 ms after an edge
REPLY_S = 5.0
SHORTEST_WINDOWS = 20


@dataclass(frozen=True)
class Observation:
    capture: Capture
    output: Fields
    peer_output: Fields


class Session:
    """A job's time on the bench, with its image loaded."""

    def __init__(self, bench: Bench, job: Job) -> None:
        self.bench, self.job = bench, job
        self._random = Random(job.seed)
        self._peer: Mote | None = None
        bench.load(job.image, job.board, job.seed, job.trial.peer_call is not None)
        self._began_s = bench.clock.now()

    @property
    def elapsed_s(self) -> float:
        return self.bench.clock.now() - self._began_s

    def capture(self, plan: Plan) -> Observation:
        zeros = self._zeros(plan)
        self.boot()
        return self.observe(plan, zeros)

    def boot(self) -> None:
        self._widen()
        self.bench.power_on()
        self._mote = self.bench.greet(self.job.image)
        if self.job.trial.peer_call:
            self._peer = self.bench.greet(self.job.image, peer=True)

    def rehearse(self, call: Call, repeat: int) -> Reply:
        """Run without the trigger or the meter."""
        peer = self._start_peer() if call is self.job.trial.call else None
        reply = self._mote.execute(call, repeat, self._mote_seed())
        if peer:
            peer.collect(REPLY_S + self.job.slack_s)
        return reply

    def observe(self, plan: Plan, readings: dict[str, Reading]) -> Observation:
        bench, job = self.bench, self.job
        supply = bench.voltage()
        self.arm(plan.repeat)
        readings = readings | {"idle": self.record(plan.peak_a, plan.idle_s)}
        idle_span = self._recorded_span
        if plan.sleep_peak_a:
            readings["sleep"] = self.record(plan.sleep_peak_a, SLEEP_S)
            idle_span = self._recorded_span
        readings["task"] = self._record_task(plan)
        cycles, truth = bench.window_cycles(), bench.truth(*idle_span)
        bench.trigger.pulse()
        reply = self._mote.collect(REPLY_S + job.slack_s)
        peer_output = self._peer.collect(REPLY_S + job.slack_s).fields if self._peer else ()
        shortest_s = self._shortest_window() if job.trial.call == EMPTY_CALL else 0.0
        bench_s = self.elapsed_s
        if cycles is not None and job.computes:
            self.rehearse(EMPTY_CALL, plan.repeat)
            cycles -= bench.window_cycles(triggered=False) or 0
        conditions = Conditions(
            repeat=plan.repeat,
            steady=job.computes,
            supply=supply,
            shunt_tolerance=bench.shunt_tolerance,
            mote_duration_s=reply.duration_s,
            mote_tick_s=reply.tick_s,
            stack_bytes=reply.stack_bytes,
            cycles=cycles,
            bench_s=bench_s,
            truth=truth,
            shortest_window_s=shortest_s,
        )
        capture = Capture(readings, conditions)
        bench.check(capture, job.board)
        return Observation(capture, reply.fields, peer_output)

    def arm(self, repeat: int) -> None:
        inverted = self.bench.meter.triggers_on_falling_edge_only
        self._mote.arm(self.job.trial.call, repeat, self._mote_seed(), inverted)
        self._pause()

    def record(self, peak_a: float, duration_s: float) -> Reading:
        """A record that starts at once."""
        meter = self.bench.meter
        settings = meter.configure(Acquisition(peak_a, duration_s, False, samples=SAMPLES))
        meter.arm()
        start_s = self.bench.clock.now()
        record = meter.fetch()
        self._recorded_span = (start_s, self.bench.clock.now())
        return Reading(record, settings)

    def disarm(self) -> None:
        """Let an armed task run unmeasured, so that the mote listens again."""
        self._widen()
        self.bench.trigger.pulse()
        self.bench.clock.sleep(PULSE_SPACING_S)
        self.bench.trigger.pulse()
        self._mote.collect(REPLY_S)

    def _shortest_window(self) -> float:
        """It is about one tick of the mote's clock, so it takes many at random phases."""
        durations = []
        for _ in range(SHORTEST_WINDOWS):
            self.bench.clock.sleep(self._random.uniform(0, 1e-3))
            durations.append(self.rehearse(EMPTY_CALL, 1).duration_s)
        return fmean(durations)

    def _widen(self) -> None:
        """A fine range's burden would starve a mote that wakes."""
        self.bench.meter.configure(Acquisition(self.job.board.peak_current_a, ZERO_S, False))

    def _zeros(self, plan: Plan) -> dict[str, Reading]:
        if not (self.bench.power_off() and self.job.testbed.meter.zero):
            return {}
        ranges = {"zero": plan.peak_a, "sleep_zero": plan.sleep_peak_a}
        return {name: self.record(peak_a, ZERO_S) for name, peak_a in ranges.items() if peak_a}

    def _record_task(self, plan: Plan) -> Reading:
        meter, clock = self.bench.meter, self.bench.clock
        wait_s = 1.0 + self.job.slack_s
        settings = meter.configure(Acquisition(plan.peak_a, plan.record_s, True, wait_s, SAMPLES))
        self._pause()
        meter.arm()
        self._start_peer()
        self.bench.trigger.pulse()
        pulsed_s = clock.now()
        record = meter.fetch()
        clock.sleep(max(0.0, pulsed_s + PULSE_SPACING_S - clock.now()))
        return Reading(record, settings)

    def _start_peer(self) -> Mote | None:
        if self._peer and self.job.trial.peer_call:
            self._peer.start(self.job.trial.peer_call, 1, self._mote_seed())
        return self._peer

    def _pause(self) -> None:
        """A random wait, so that no capture is in step with the mote's ticks or duty cycle."""
        self.bench.clock.sleep(SETTLE_S + self._random.uniform(0, self.job.idle_s))

    def _mote_seed(self) -> int:
        return self._random.randrange(1, 1 << 16)
