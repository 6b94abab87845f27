"""Runs symmetric tasks on an emulated mote, for the tests of each processor's assembly."""

from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import cache
from random import Random

from motebench.boards import load_board
from motebench.firmware import TARGETS, build
from motebench.mote.emulated import boot
from motebench.tasks import complete_levels, find_task
from motebench.tasks.calls import MAX_DATA_BYTES, MAX_HEADER_BYTES, OPERATIONS, Message, call_for
from motebench.tasks.catalogue import vector_checks
from motebench.tasks.model import CPU_OF_TARGET, EMPTY_CALL, Call, Fields
from motebench.tasks.reference import run_on_host
from motebench.tasks.vectors import read_vectors
from motebench.verify import verify
from support.crypto import ALGORITHMS

# Contiki's clock interrupts too often to leave a long call alone, so it cannot count one exactly.
TARGET_OF_CPU = {"avr": "mica2-tinysec", "msp430": "telosb-tinyos"}
# The system clock's interrupt can lengthen a run, but not each of three that are unevenly spaced.
PAUSES_S = (0.0, 0.0, 0.035)


@dataclass(frozen=True)
class Run:
    fields: Fields
    cycles: int  # of one call, less the empty task's, as `motebench measure` counts them


@contextmanager
def runner(target, code):
    """Boots one image, and gives a function from a Call to its Run."""
    with boot(build(target, code)) as (network, (node,), (mote,)):
        node.start_trace(load_board(TARGETS[target].board).marker_pin)

        def once(call):
            fields = mote.execute(call).fields
            *_, opened, closed = node.take_trace().edge_cycles
            return Run(tuple(fields), int(closed - opened))

        def window(call):
            runs = []
            for pause_s in PAUSES_S:
                network.run(pause_s)
                runs.append(once(call))
            return min(runs, key=lambda run: run.cycles)

        overhead = window(EMPTY_CALL).cycles

        def run(call: Call) -> Run:
            result = window(call)
            return replace(result, cycles=result.cycles - overhead)

        yield run


def with_assembly(target):
    """The names of the algorithms that offer variant=asm."""
    cpu = CPU_OF_TARGET[target]
    return [name for name, each in ALGORITHMS.items() if "asm" in each.variants(cpu)]


def cycles(target, task_name, **levels):
    task = find_task(task_name, target)
    levels = complete_levels(task, {"variant": "asm", **levels})
    with runner(target, task.code(levels)) as run:
        return run(task.trial(levels, Random(0)).call).cycles


def cycles_per_byte(target, task_name):
    long, short = (cycles(target, task_name, payload=size) for size in (256, 128))
    return (long - short) / 128


@contextmanager
def executor(target):
    """Gives a function from a Code and a Call to the reply's fields. Each image boots once."""
    with ExitStack() as stack:

        @cache
        def mote_with(code):
            _, _, (mote,) = stack.enter_context(boot(build(target, code)))
            return mote

        yield lambda code, call: tuple(mote_with(code).execute(call).fields)


def verify_file(target, path):
    """The outcome of a file of known answers in variant=asm."""
    file = read_vectors(path)
    with executor(target) as execute:
        return verify(file, vector_checks(target)[file.algorithm], "asm", execute)


def check_against_host(target, name, trials):
    """Every operation on seeded inputs of random sizes. Raises WrongOutput."""
    algorithm, random = ALGORITHMS[name], Random(name)
    code = algorithm.code("asm", CPU_OF_TARGET[target])
    with executor(target) as execute:
        for operation in OPERATIONS[algorithm.kind] * trials:
            task = find_task(f"{name}.{operation}", target)
            levels = {
                "payload": random.randint(0, random.choice((40, MAX_DATA_BYTES))),
                "header": random.randint(0, MAX_HEADER_BYTES) * (algorithm.kind == "aead"),
                "tag": random.choice(algorithm.tag_sizes),
            }
            trial = task.trial(levels, random)
            task.check(levels, trial, 1, execute(code, trial.call), ())


def varying_operations(target, name, variant, trials=4):
    """The operations whose cycle count changes with key or data. Sizes and nonce are public,
    and stay the same."""
    algorithm, random = ALGORITHMS[name], Random(name)
    sources = [bytes, lambda size: b"\xff" * size, *[random.randbytes] * trials]
    code = algorithm.code(variant, CPU_OF_TARGET[target])
    counts = {operation: set() for operation in OPERATIONS[algorithm.kind]}
    for source in sources:
        message = _message(algorithm, source)
        # A fresh mote each time: the cost of reading its clock depends on the time since boot.
        with runner(target, code) as run:
            for operation, seen in counts.items():
                seen.add(run(_valid_call(algorithm, operation, message)).cycles)
    return {operation for operation, seen in counts.items() if len(seen) > 1}


def _message(algorithm, source):
    block = algorithm.keyed.block_bytes or 16
    is_one_block = algorithm.kind in ("cipher", "permutation") or algorithm.main.whole_blocks
    return Message(
        key=source(algorithm.keyed.key_bytes),
        data=source(block if is_one_block else block + 3),
        nonce=bytes(range(algorithm.nonce_bytes)),
        header=source(5 if algorithm.kind == "aead" else 0),
        tag=bytes(max(algorithm.tag_sizes)),
    )


def _valid_call(algorithm, operation, message):
    if (algorithm.kind, operation) == ("aead", "decrypt"):
        data, tag = run_on_host(algorithm.code(), call_for(algorithm, "encrypt", message))
        message = replace(message, data=data, tag=tag)
    return call_for(algorithm, operation, message)
