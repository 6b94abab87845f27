"""One triggered measurement on an emulated TelosB, read straight from the emulator's trace."""

from dataclasses import dataclass
from random import Random

import numpy as np

from motebench.firmware import build
from motebench.mote.emulated import boot
from motebench.tasks import complete_levels, find_task
from motebench.tasks.model import FIRST_COMPUTE_TASK

TINYOS, CONTIKI = TARGETS = ("telosb-tinyos", "telosb-contiki")
TRIGGER, MARKER, SUPPLY_V = "P2.7", "P2.6", 3.0
STACK_SCAN_S = 0.03


@dataclass
class Window:
    duration_s: float
    net_j: float
    cycles: int
    idle_a: float
    after_a: float  # the mean current just after the window and a computation's stack scan
    bursts: list  # the measured mote's, inside the window
    reply: object
    peer_fields: tuple


def pulse(network, node, then_s):
    node.drive(TRIGGER, False)
    network.run(0.001)
    node.drive(TRIGGER, True)
    network.run(then_s)


def run_trial(image, trial, *, repeat=1, seed=0, idle_s=0.25, within_s=0.3):
    with boot(image, 2 if trial.peer_call else 1) as (network, nodes, motes):
        if trial.peer_call:
            motes[1].start(trial.peer_call, seed=seed + 1)
        motes[0].arm(trial.call, repeat, seed)
        network.run(0.005)
        nodes[0].start_trace(MARKER)
        network.start_burst_log()
        idle_start = network.now
        network.run(idle_s)
        pulse(network, nodes[0], within_s)
        trace, bursts = nodes[0].take_trace(), network.take_bursts()
        times = np.append(trace.times_s, network.now)
        pulse(network, nodes[0], 0)
        reply = motes[0].collect(1)
        peer_fields = motes[1].collect(1).fields if trial.peer_call else ()
    charge = np.append(0, np.cumsum(np.diff(times) * trace.current_a))

    def mean_a(start, end):
        return np.diff(np.interp([start, end], times, charge))[0] / (end - start)

    start, end = trace.edge_times_s
    rest = end + (STACK_SCAN_S if trial.call.task_id >= FIRST_COMPUTE_TASK else 0.001)
    idle_a = mean_a(idle_start, idle_start + idle_s)
    return Window(
        duration_s=end - start,
        net_j=(mean_a(start, end) - idle_a) * (end - start) * SUPPLY_V,
        cycles=int(np.diff(trace.edge_cycles)[0]),
        idle_a=idle_a,
        after_a=mean_a(rest, rest + 0.019),
        bursts=[burst for burst in bursts if burst.node == 0 and burst.start_s > start],
        reply=reply,
        peer_fields=peer_fields,
    )


def measure(target, name, *, repeat=1, seed=0, **given):
    """Also checks the task's output."""
    task = find_task(name, target)
    levels = complete_levels(task, given)
    trial = task.trial(levels, Random(seed))
    timing = {"idle_s": 2.0, "within_s": 3.0} if name.startswith("radio.") else {}
    window = run_trial(build(target, task.code(levels)), trial, repeat=repeat, seed=seed, **timing)
    task.check(levels, trial, repeat, window.reply.fields, window.peer_fields)
    return window
