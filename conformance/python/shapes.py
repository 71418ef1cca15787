"""Exact intersection, on integers of any size."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from math import isqrt
from typing import NamedTuple

from q16 import MAX, ONE, Vector, direction, vadd


def difference(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


def inner(a: Vector, b: Vector) -> int:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


class Ray(NamedTuple):
    o: Vector
    d: Vector
    t_max: int = MAX


class Hit(NamedTuple):
    tau: Fraction
    t: int
    front_face: bool
    barycentric: tuple[int, int] | None


def hit_at(
    ray: Ray, tau: Fraction, front_face: bool, barycentric: tuple[int, int] | None = None
) -> Hit | None:
    """The hit at the distance `tau`, which is not negative, if the ray reaches it."""
    t = max(1, tau * ONE // 1)
    return Hit(tau, t, front_face, barycentric) if t <= ray.t_max else None


class Triangle:
    def __init__(self, a: Vector, b: Vector, c: Vector) -> None:
        self.a = a
        self.ab = difference(b, a)
        self.ac = difference(c, a)
        self.normal = cross(self.ab, self.ac)

    def intersect(self, ray: Ray) -> Hit | None:
        det = inner(self.normal, ray.d)
        to_a = difference(self.a, ray.o)
        t = inner(self.normal, to_a)
        if t * det <= 0:
            return None
        m = cross(to_a, ray.d)
        u, v = inner(self.ac, m), -inner(self.ab, m)
        front_face = det < 0
        if front_face:
            det, t, u, v = -det, -t, -u, -v
        if u < 0 or v < 0 or u + v > det:
            return None
        return hit_at(ray, Fraction(t, det), front_face, (u * ONE // det, v * ONE // det))


class Plane(NamedTuple):
    normal: Vector
    w: int

    def intersect(self, ray: Ray) -> Hit | None:
        det = inner(self.normal, ray.d)
        t = -(inner(self.normal, ray.o) + self.w * ONE)
        return hit_at(ray, Fraction(t, det), det < 0) if t * det > 0 else None


class Sphere(NamedTuple):
    centre: Vector
    radius: int

    def intersect(self, ray: Ray) -> Hit | None:
        e = difference(self.centre, ray.o)
        a, b, c = inner(ray.d, ray.d), inner(e, ray.d), inner(e, e) - self.radius**2
        square = (b * b - a * c) * ONE**2
        if square < 0:
            return None
        root = isqrt(square)
        # The roots are irrational, so `tau` is already rounded here.
        if b > 0 and c > 0:
            ceiling = root if root * root == square else root + 1
            return hit_at(ray, Fraction((b * ONE - ceiling) // a, ONE), True)
        if square > 0 and (b > 0 or c < 0):
            return hit_at(ray, Fraction((b * ONE + root) // a, ONE), False)
        return None


def hits(triangles: Iterable[Triangle], ray: Ray) -> Iterator[tuple[Hit, Triangle]]:
    return ((hit, triangle) for triangle in triangles if (hit := triangle.intersect(ray)))


def cast(triangles: Iterable[Triangle], ray: Ray) -> tuple[Hit, Triangle] | None:
    """The nearest hit; on a tie a front face, and then the earliest."""
    return min(hits(triangles, ray), key=lambda h: (h[0].tau, not h[0].front_face), default=None)


def occluded(triangles: Iterable[Triangle], ray: Ray) -> bool:
    return any(hits(triangles, ray))


def position(ray: Ray, hit: Hit) -> Vector:
    # `round` takes a fraction to the even integer on a tie.
    x, y, z = (round(o + hit.tau * d) for o, d in zip(ray.o, ray.d, strict=True))
    return x, y, z


def spawn(point: Vector, hit: Hit, triangle: Triangle, d: Vector, t_max: int = MAX) -> Ray:
    """The ray along `d` that leaves a hit at `point`."""
    side = inner(triangle.normal, d)
    step = 2 if side > 0 or (side == 0 and hit.front_face) else -2
    x, y, z = (round(Fraction(step * n, ONE)) for n in direction(triangle.normal))
    return Ray(vadd(point, (x, y, z)), d, t_max)
