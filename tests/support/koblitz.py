"""sect163k1 on Python integers, by the textbook affine formulas (SEC 1, section 2.2.2)."""

POLYNOMIAL = 1 << 163 | 0xC9
ORDER = 0x04000000000000000000020108A2E0CC0D99F8A5EF
BASE = (0x02FE13C0537BBC11ACAA07D793DE4E6D5E5C94EEE8, 0x0289070FB05D38FF58321F2E800536D538CCDAA3D9)
ORDER_TWO = (0, 1)


def multiply(a, b):
    product = 0
    for bit in range(b.bit_length()):
        if b >> bit & 1:
            product ^= a << bit
    while high := product >> 163:
        product ^= high << 163 ^ high << 7 ^ high << 6 ^ high << 3 ^ high
    return product


def invert(a):
    u, v, g, h = a, POLYNOMIAL, 1, 0
    while u != 1:
        shift = u.bit_length() - v.bit_length()
        if shift < 0:
            u, v, g, h, shift = v, u, h, g, -shift
        u ^= v << shift
        g ^= h << shift
    return g


def negate(p):
    return p[0], p[0] ^ p[1]


def add(p, q):
    """None is the point at infinity."""
    if p is None or q is None:
        return p or q
    if q == negate(p):
        return None
    (x1, y1), (x2, y2) = p, q
    slope = x1 ^ multiply(y1, invert(x1)) if p == q else multiply(y1 ^ y2, invert(x1 ^ x2))
    x = multiply(slope, slope) ^ slope ^ x1 ^ x2 ^ 1
    return x, multiply(slope, x1 ^ x) ^ x ^ y1


def times(scalar, p):
    if scalar < 0:
        return times(-scalar, negate(p))
    result = None
    for bit in reversed(range(scalar.bit_length())):
        result = add(result, result)
        if scalar >> bit & 1:
            result = add(result, p)
    return result


def encode(p):
    return b"\x04" + p[0].to_bytes(21) + p[1].to_bytes(21)


def tau_power(exponent):
    """(r, s) with τ^exponent = r + sτ, from τ² = τ − 2."""
    r, s = 1, 0
    for _ in range(exponent):
        r, s = -2 * s, r + s
    return r, s


def norm(r, s):
    return r * r + r * s + 2 * s * s


def delta():
    """(τ^163 − 1)/(τ − 1), which annihilates the subgroup."""
    r, s = zip(*map(tau_power, range(163)), strict=True)
    return sum(r), sum(s)


def tau_residue(width):
    """The integer that τ is congruent to, modulo τ^width."""
    return next(t for t in range(0, 1 << width, 2) if (t * t - t + 2) % (1 << width) == 0)


def digit_values(width):
    """For u = 1, 3, 5, ...: the (r, s) of least norm with r + sτ ≡ u modulo τ^width."""
    tau, near = tau_residue(width), range(-16, 17)
    return [
        min(
            ((r, s) for r in near for s in near if (r + s * tau - u) % (1 << width) == 0),
            key=lambda pair: norm(*pair),
        )
        for u in range(1, 1 << width - 1, 2)
    ]


def digit_points(width):
    frobenius = tuple(multiply(c, c) for c in BASE)
    return [add(times(r, BASE), times(s, frobenius)) for r, s in digit_values(width)]
