"""Runs the key-exchange tasks on the host or on an emulated mote."""

from contextlib import contextmanager
from types import SimpleNamespace

from motebench.firmware import build
from motebench.mote.emulated import boot
from motebench.tasks import complete_levels, find_task
from motebench.tasks.key_exchange import AGREE, KEYGEN
from motebench.tasks.model import Call
from motebench.tasks.reference import run_on_host

# Each CPU and variant, and each operating system.
BUILDS = [
    ("mica2-tinysec", "c"),
    ("mica2-tinysec", "asm"),
    ("telosb-tinyos", "c"),
    ("telosb-contiki", "asm"),
]


def code_of(algorithm, target="mica2-tinysec", **levels):
    task = find_task(f"{algorithm}.keygen", target)
    return task.code(complete_levels(task, levels))


def call_of(*fields):
    """A private key alone asks for the public one; with the peer's public key, for the secret."""
    return Call(KEYGEN if len(fields) == 1 else AGREE, fields)


def on_host(code, *fields):
    (answer,) = run_on_host(code, call_of(*fields))
    return answer


@contextmanager
def on_mote(algorithm, target, **levels):
    with boot(build(target, code_of(algorithm, target, **levels))) as (network, (node,), (mote,)):

        def run(*fields):
            (answer,) = mote.execute(call_of(*fields)).fields
            return answer

        yield SimpleNamespace(run=run, network=network, node=node, mote=mote)


def arctan_of_inverse(x, one):
    total, term, divisor = 0, one // x, 1
    while term:
        total += term // divisor * (-1) ** (divisor // 2)
        term //= x * x
        divisor += 2
    return total


def oakley_prime(bits):
    """RFC 2409, sections 6.1 and 6.2, with π from Machin's formula."""
    one = 1 << bits - 130 + 64
    pi = 16 * arctan_of_inverse(5, one) - 4 * arctan_of_inverse(239, one) >> 64
    return 2**bits - 2 ** (bits - 64) - 1 + 2**64 * (pi + {768: 149686, 1024: 129093}[bits])
