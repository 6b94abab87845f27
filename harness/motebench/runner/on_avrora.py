"""Pilots and captures on Avrora, which takes a whole procedure as one script."""

import itertools
import math
from random import Random

from motebench.analysis.capture import Capture, Conditions
from motebench.avrora.conversation import PEER_HEAD_START, Performance, armed_at, perform, request
from motebench.avrora.energy_log import CLOCK_HZ, SUPPLY_V
from motebench.avrora.program import Avrora, Script
from motebench.avrora.readings import idle_reading, task_reading
from motebench.errors import CaptureFault
from motebench.experiment.model import MAX_REPEAT
from motebench.runner.jobs import Job, Plan
from motebench.runner.planning import LENGTH_MARGIN, SHORTEST_WINDOW_S
from motebench.runner.procedure import SETTLE_S, Observation
from motebench.tasks.model import EMPTY_CALL, Call
from motebench_instruments.interfaces import Voltage

FIRST_TRY_S = 0.4
SLEEP_S = 0.5  # whole laps of the slow timer
FAST_LAP, SLOW_LAP = 8 << 16, CLOCK_HZ // 4  # in cycles, of the builtin runtime's two timers
BOOT_CYCLES = 50_000  # by which both have started
BYTE_S = 10 / 57_600
RADIO_BYTE_CYCLES = 3072
REPLY_S = 0.02  # beyond the time of the request's own bytes


class AvroraSession:
    def __init__(self, job: Job) -> None:
        self._job, self._random = job, Random(job.seed)
        self._avrora = Avrora.find(job.testbed.jar, job.testbed.java)
        self._elapsed_s = 0.0

    def pilot(self) -> Plan:
        job, repeat, overhead = self._job, 1, None
        once = self._perform(job.trial.call, 1, FIRST_TRY_S)
        operation_s = (once.end - once.start) / CLOCK_HZ
        if job.computes:
            repeat = job.fixed_repeat or min(math.ceil(SHORTEST_WINDOW_S / operation_s), MAX_REPEAT)
            overhead = self._perform(EMPTY_CALL, repeat, FIRST_TRY_S / 2)
        run_s = (once.start - once.prepared) / CLOCK_HZ + repeat * operation_s
        return Plan(
            repeat=repeat,
            peak_a=0.0,
            record_s=LENGTH_MARGIN * run_s + job.slack_s,
            idle_s=SLEEP_S if job.trial.call == EMPTY_CALL else job.idle_s,
            overhead_stack=overhead.reply.stack_bytes if overhead else 0,
            bench_s=self._elapsed_s,
            prepare_s=LENGTH_MARGIN * once.prepared / CLOCK_HZ,
            overhead_cycles=overhead.active_cycles if overhead else 0,
        )

    def capture(self, plan: Plan) -> Observation:
        job = self._job
        trigger = self._trigger_cycle(plan)
        idle_from = trigger - _cycles(plan.idle_s)
        release = trigger + _cycles(plan.record_s)
        reply_s = REPLY_S + BYTE_S * sum(map(len, job.trial.call.fields))
        done = self._perform(
            job.trial.call, plan.repeat, release / CLOCK_HZ + reply_s, (trigger, release)
        )
        if armed_at(done.transcript) > idle_from or not trigger < done.start < done.end < release:
            raise CaptureFault("the task did not run between its two triggers")
        log = done.transcript.energy
        readings = {
            "idle": idle_reading(log, idle_from, trigger),
            "task": task_reading(log, done.start, done.end),
        }
        once = (
            self._perform(EMPTY_CALL, 1, FIRST_TRY_S / 2) if job.trial.call == EMPTY_CALL else None
        )
        conditions = Conditions(
            repeat=plan.repeat,
            steady=job.computes,
            supply=Voltage(SUPPLY_V, 0.0),
            shunt_tolerance=0.0,
            mote_duration_s=done.reply.duration_s,
            mote_tick_s=done.reply.tick_s,
            stack_bytes=done.reply.stack_bytes,
            cycles=done.active_cycles - plan.overhead_cycles,
            bench_s=self._elapsed_s,
            truth=None,
            exact_edges=True,
            shortest_window_s=(once.end - once.start) / CLOCK_HZ if once else 0.0,
        )
        peer_output = done.peer_reply.fields if done.peer_reply else ()
        return Observation(Capture(readings, conditions), done.reply.fields, peer_output)

    def _trigger_cycle(self, plan: Plan) -> int:
        """A computation starts just after a timer's interrupt, so that a short one meets none.
        Other tasks start after a random wait, as on any bench."""
        earliest = _cycles(plan.prepare_s + SETTLE_S + plan.idle_s)
        if not self._job.computes:
            return earliest + _cycles(self._random.uniform(0, self._job.idle_s))
        first = math.ceil((earliest - BOOT_CYCLES) / FAST_LAP) * FAST_LAP + BOOT_CYCLES
        length = min(_cycles(plan.record_s), FAST_LAP)
        starts = itertools.count(first, FAST_LAP)
        return next(at for at in starts if BOOT_CYCLES <= at % SLOW_LAP <= SLOW_LAP - length)

    def _perform(
        self, call: Call, repeat: int, seconds: float, triggers: tuple[int, ...] = ()
    ) -> Performance:
        job, peer_call = self._job, self._job.trial.peer_call
        delay_bytes = PEER_HEAD_START if peer_call else 0
        requests = [request(call, repeat, self._mote_seed(), bool(triggers), delay_bytes)]
        if peer_call:
            requests.append(request(peer_call, 1, self._mote_seed(), False))
        stagger = self._random.randrange(RADIO_BYTE_CYCLES)
        script = Script(job.image.path, requests, _cycles(seconds), triggers, stagger)
        done = perform(self._avrora, script, job.image.image_id)
        self._elapsed_s += float(done.transcript.energy.cycles[-1]) / CLOCK_HZ
        return done

    def _mote_seed(self) -> int:
        return self._random.randrange(1, 1 << 16)


def _cycles(seconds: float) -> int:
    return round(seconds * CLOCK_HZ)
