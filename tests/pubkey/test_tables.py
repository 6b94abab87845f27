"""Each precomputed table, against its definition."""

import re
from fractions import Fraction

import pytest

from motebench.paths import FIRMWARE
from motebench.tasks.key_exchange import CURVE_ORDER
from support import koblitz
from support.key_exchange import oakley_prime

FOLDER = FIRMWARE / "common" / "crypto" / "pubkey"


def initialisers(file, name):
    bodies = re.findall(rf"\b{name}\b[^=;]*=\s*(\{{[^;]*);", (FOLDER / file).read_text())
    return [[int(number, 0) for number in re.findall(r"-?\b\d\w*", body)] for body in bodies]


def limbs(value, count):
    return [value >> 16 * i & 0xFFFF for i in range(count)]


def test_oakley_groups():
    primes = [(oakley_prime(bits), bits) for bits in (768, 1024)]
    assert initialisers("oakley_groups.h", "mb_limb prime") == [
        limbs(p, bits // 16) for p, bits in primes
    ]
    assert initialisers("oakley_groups.h", "r_squared") == [
        limbs(pow(4, bits, p), bits // 16) for p, bits in primes
    ]


def test_curve_order():
    assert koblitz.times(CURVE_ORDER, koblitz.BASE) is None
    assert koblitz.norm(*koblitz.delta()) == CURVE_ORDER
    assert initialisers("ecdh_tasks.c", "mb_limb order") == [limbs(CURVE_ORDER, 11)]


def test_lattice_steps():
    d0, d1 = koblitz.delta()
    first, second = (round(Fraction(part << 176, CURVE_ORDER)) for part in (d0 + d1, d1))
    numbers = (first, -d0, -d1, second, -2 * d1, d0 + d1)
    assert max(first, second) < 1 << 96
    assert initialisers("tnaf_constants.h", "lattice_steps") == [
        [limb for number in numbers for limb in limbs(number, 6)]
    ]


@pytest.mark.parametrize(("name", "width"), [("peer", 4), ("base", 7)])
def test_digit_values(name, width):
    file = "koblitz_tables.h"
    assert initialisers(file, f"{name}_window") == [[1, width, koblitz.tau_residue(width)]]
    assert initialisers(file, f"int8_t {name}_values") == [
        [part for value in koblitz.digit_values(width) for part in value]
    ]


def test_base_multiples():
    assert initialisers("koblitz_tables.h", "base_multiples") == [
        [limb for point in koblitz.digit_points(7) for c in point for limb in limbs(c, 11)]
    ]
