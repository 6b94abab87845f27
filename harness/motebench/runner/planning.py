"""A pilot run of a point picks the repeat count, range and record length that suit the meter."""

import math
from dataclasses import replace

import numpy as np

from motebench.analysis.capture import Reading
from motebench.experiment.model import MAX_REPEAT
from motebench.runner.jobs import Plan
from motebench.runner.procedure import SLEEP_S, Session
from motebench.tasks.model import EMPTY_CALL
from motebench_instruments.errors import Overload
from motebench_instruments.interfaces import Meter

HEADROOM = 1.2  # over the pilot's peak current
LENGTH_MARGIN = 1.25  # over the pilot's duration: some ciphers' time depends on the data
SHORTEST_WINDOW_S = 0.02
LONGEST_WINDOW_S = 0.5
RESOLUTION_STEPS = 2_000  # in a window, of whichever clock times it
STEPS_WITHIN_PRECISION = 15  # a longer window costs less bench time than more captures
FEWEST_READINGS = 6
LONGEST_IDLE_S = 0.2
FINEST_RANGE_A = 10e-6


def pilot(session: Session) -> Plan:
    bench, job = session.bench, session.job
    bench.power_off()
    session.boot()
    plan = _time_computation(session) if job.computes else _time_once(session)
    widest = replace(plan, peak_a=job.board.peak_current_a)
    readings = session.observe(widest, {}).capture.readings
    plan = replace(plan, peak_a=HEADROOM * max(map(_peak, readings.values())))
    if job.trial.call == EMPTY_CALL:
        session.arm(1)
        plan = replace(plan, sleep_peak_a=_sleep_range(session, plan))
        session.disarm()
    return replace(plan, bench_s=session.elapsed_s)


def window_for(meter: Meter, tick_s: float, precision: float | None) -> float:
    """Long enough that its edges hardly matter, and no longer."""
    resolution_s = meter.shortest_step_s if meter.has_marker_channel else tick_s
    steps = max(RESOLUTION_STEPS, STEPS_WITHIN_PRECISION / (precision or 1))
    wanted_s = min(steps * resolution_s, LONGEST_WINDOW_S)
    return max(wanted_s, SHORTEST_WINDOW_S, FEWEST_READINGS * meter.shortest_step_s)


def _time_once(session: Session) -> Plan:
    return _plan(session, 1, session.rehearse(session.job.trial.call, 1).duration_s)


def _time_computation(session: Session) -> Plan:
    job, trial_repeat = session.job, 1
    reply = session.rehearse(job.trial.call, trial_repeat)
    while reply.duration_s < 20 * reply.tick_s and trial_repeat < MAX_REPEAT:
        trial_repeat = min(trial_repeat * 25, MAX_REPEAT)
        reply = session.rehearse(job.trial.call, trial_repeat)
    operation_s = max(reply.duration_s, reply.tick_s) / trial_repeat
    window_s = window_for(session.bench.meter, reply.tick_s, job.precision)
    repeat = job.fixed_repeat or min(math.ceil(window_s / operation_s), MAX_REPEAT)
    stack = session.rehearse(EMPTY_CALL, 1).stack_bytes
    return replace(_plan(session, repeat, repeat * operation_s), overhead_stack=stack)


def _plan(session: Session, repeat: int, window_s: float) -> Plan:
    job, step_s = session.job, session.bench.meter.shortest_step_s
    record_s = LENGTH_MARGIN * window_s + job.slack_s + 3 * step_s
    idle_s = max(job.idle_s, min(window_s, LONGEST_IDLE_S))
    return Plan(repeat, 0.0, record_s, idle_s)


def _sleep_range(session: Session, plan: Plan) -> float | None:
    """Steps down while the idle current, wake-ups included, fills little of the range."""
    held_a, peak_a = None, plan.peak_a
    while True:
        try:
            reading = session.record(peak_a, SLEEP_S)
        except Overload:
            return held_a
        held_a, peak_a = peak_a, max(2 * _peak(reading), FINEST_RANGE_A)
        if peak_a > held_a / 2:
            return held_a


def _peak(reading: Reading) -> float:
    return max(float(np.abs(reading.record.current_a).max()), FINEST_RANGE_A)
