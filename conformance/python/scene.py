"""The reference scene."""

from collections.abc import Iterator

from q16 import HALF, MAX, ONE, Vector, div, dot, mul, normalize, scale, vadd, vneg, vsub
from shapes import Ray, Sphere, Triangle
from splitmix import SplitMix

Corners = tuple[Vector, Vector, Vector]
# Triangles in their order, each with its colour.
Scene = dict[Triangle, Vector]

X, Y, Z = (ONE, 0, 0), (0, ONE, 0), (0, 0, ONE)

SPHERES = [
    (Sphere((65536, 196608, -131072), 131072), (65536, 40960, 4096)),
    (Sphere((-393216, 262144, 262144), 262144), (57344, 4096, 3072)),
    (Sphere((393216, 196608, 524288), 196608), (2048, 22528, 61440)),
]

EYE, FORWARD = (0, 393216, 1441792), (0, -5933, -65267)
RIGHT, UP = (37837, 0, 0), (0, 37682, -3426)

SUN_TOWARD, SUN_COLOUR = (-56174, 28087, 18725), (106496, 86016, 61440)
LAMP_POSITION, LAMP_COLOUR = (196608, 589824, 983040), (65536, 57344, 49152)
LAMP_REACH = 524288

ZENITH, HORIZON, NADIR = (0, 512, 8192), (7168, 14336, 30720), (3072, 3072, 4096)
AMBIENT = 49152


def subdivide(a: Vector, b: Vector, c: Vector) -> list[Corners]:
    ab, bc, ca = normalize(vadd(a, b)), normalize(vadd(b, c)), normalize(vadd(c, a))
    return [(a, ab, ca), (ab, b, bc), (ca, bc, c), (ab, bc, ca)]


def sphere_mesh(sphere: Sphere) -> list[Triangle]:
    equator = [(X, Y), (Y, vneg(X)), (vneg(X), vneg(Y)), (vneg(Y), X)]
    faces = [(a, b, Z) for a, b in equator] + [(b, a, vneg(Z)) for a, b in equator]
    for _ in range(2):
        faces = [part for face in faces for part in subdivide(*face)]
    return [
        Triangle(*(vadd(sphere.centre, scale(p, sphere.radius)) for p in face)) for face in faces
    ]


def terrain() -> Iterator[Corners]:
    random = SplitMix()
    p: dict[tuple[int, int], Vector] = {}
    for j in range(17):
        for i in range(17):
            height = (((i - 8) ** 2 + (j - 12) ** 2) * (random.draw() + 24576)) >> 3
            p[i, j] = 6 * (i - 8) * ONE, height, 5 * (j - 11) * ONE
    for j in range(16):
        for i in range(16):
            yield p[i, j], p[i, j + 1], p[i + 1, j + 1]
            yield p[i, j], p[i + 1, j + 1], p[i + 1, j]


def terrain_colour(face: Corners) -> Vector:
    heights = sum(y for _, y, _ in face)
    if heights < 786432:
        return 7168, 18432, 4096
    return (24576, 15360, 9216) if heights < 2752512 else (61440, 61440, 65536)


def reference_scene() -> Scene:
    spheres = {triangle: colour for sphere, colour in SPHERES for triangle in sphere_mesh(sphere)}
    return spheres | {Triangle(*face): terrain_colour(face) for face in terrain()}


def camera_rays(width: int, height: int) -> Iterator[Ray]:
    for y in range(height):
        for x in range(width):
            sx = div((2 * x + 1 - width) * HALF, height * HALF)
            sy = div((2 * y + 1 - height) * HALF, height * HALF)
            yield Ray(EYE, normalize(vsub(vadd(FORWARD, scale(RIGHT, sx)), scale(UP, sy))))


def sky(d: Vector) -> Vector:
    pole = NADIR if d[1] < 0 else ZENITH
    return vadd(HORIZON, scale(vsub(pole, HORIZON), abs(d[1])))


def sky_light(n: Vector) -> Vector:
    poles = vadd(NADIR, scale(vsub(ZENITH, NADIR), HALF + mul(HALF, n[1])))
    return scale(vadd(HORIZON, poles), mul(HALF, AMBIENT))


def lights(p: Vector) -> Iterator[tuple[Vector, int, Vector]]:
    """Each light's direction, distance and beam at `p`."""
    yield SUN_TOWARD, MAX, SUN_COLOUR
    offset = vsub(LAMP_POSITION, p)
    toward = normalize(offset)
    distance = dot(offset, toward)
    q = div(LAMP_REACH, distance)
    yield toward, distance, scale(LAMP_COLOUR, mul(q, q))
