"""Reflection, refraction, the critical angle and the Fresnel power."""

from q16 import ONE, Vector, div, dot, mul, scale, sqrt, sub, vadd, vsub


def reflect(d: Vector, n: Vector) -> Vector:
    return vsub(d, scale(n, 2 * dot(d, n)))


def k(c: int, eta: int) -> int:
    """The squared cosine of the refracted ray, which is negative if there is none."""
    return sub(ONE, mul(mul(eta, eta), sub(ONE, mul(c, c))))


def refract(d: Vector, n: Vector, eta: int) -> Vector | None:
    c = -dot(d, n)
    square = k(c, eta)
    if square < 0:
        return None
    return vadd(scale(d, eta), scale(n, sub(mul(eta, c), sqrt(square))))


def critical_cosine(eta: int) -> int:
    return div(sqrt(sub(mul(eta, eta), ONE)), eta)


def pow5(x: int) -> int:
    square = mul(x, x)
    return mul(mul(square, square), x)
