"""Rounded, saturating Q16.16 arithmetic on raw integers, and on vectors of them."""

from math import isqrt

ONE = 65536
HALF = ONE // 2
MIN = -(2**31)
MAX = 2**31 - 1

Vector = tuple[int, int, int]
ZERO: Vector = (0, 0, 0)


def sat(x: int) -> int:
    return max(MIN, min(MAX, x))


def add(a: int, b: int) -> int:
    return sat(a + b)


def sub(a: int, b: int) -> int:
    return sat(a - b)


def mul(a: int, b: int) -> int:
    return sat((a * b) >> 16)


def div(a: int, b: int) -> int:
    if b == 0:
        return sat(a * 2**32)
    # `//` floors, and this quotient goes toward zero.
    magnitude = abs(a) * ONE // abs(b)
    return sat(magnitude if (a < 0) == (b < 0) else -magnitude)


def sqrt(a: int) -> int:
    return isqrt(max(a, 0) * ONE)


def vadd(a: Vector, b: Vector) -> Vector:
    return add(a[0], b[0]), add(a[1], b[1]), add(a[2], b[2])


def vsub(a: Vector, b: Vector) -> Vector:
    return sub(a[0], b[0]), sub(a[1], b[1]), sub(a[2], b[2])


def vneg(v: Vector) -> Vector:
    return vsub(ZERO, v)


def vmul(a: Vector, b: Vector) -> Vector:
    return mul(a[0], b[0]), mul(a[1], b[1]), mul(a[2], b[2])


def vdiv(v: Vector, s: int) -> Vector:
    return div(v[0], s), div(v[1], s), div(v[2], s)


def scale(v: Vector, s: int) -> Vector:
    return vmul(v, (s, s, s))


def dot(a: Vector, b: Vector) -> int:
    x, y, z = vmul(a, b)
    return add(add(x, y), z)


def direction(v: Vector) -> Vector:
    """The unit vector along integers of any size."""
    if v == ZERO:
        return v
    bits = max(map(abs, v)).bit_length()
    x, y, z = ((component << 22) >> bits for component in v)
    v = x, y, z
    return vdiv(v, sqrt(dot(v, v)))


def normalize(v: Vector) -> Vector:
    square = dot(v, v)
    return vdiv(v, sqrt(square)) if 8192 < square < MAX else direction(v)
