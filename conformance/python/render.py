"""Shading, and the picture's bytes."""

from bisect import bisect_left, bisect_right

from optics import reflect
from q16 import ONE, Vector, direction, dot, normalize, scale, vadd, vmul, vneg
from scene import Scene, camera_rays, lights, reference_scene, sky, sky_light
from shapes import Ray, cast, occluded, position, spawn


def trace(scene: Scene, reflectivity: int, ray: Ray, weight: Vector, bounces: int) -> Vector:
    nearest = cast(scene, ray)
    if nearest is None:
        return vmul(weight, sky(ray.d))
    hit, triangle = nearest
    point = position(ray, hit)
    outside = direction(triangle.normal)
    n = outside if hit.front_face else vneg(outside)
    diffuse = scale(scene[triangle], ONE - reflectivity)
    total = vmul(weight, vmul(diffuse, sky_light(n)))

    for toward, distance, beam in lights(point):
        cosine = dot(toward, n)
        if cosine > 0 and not occluded(scene, spawn(point, hit, triangle, toward, distance)):
            total = vadd(total, vmul(vmul(weight, diffuse), scale(beam, cosine)))

    if reflectivity == 0:
        return total
    r = normalize(reflect(ray.d, n))
    weight = scale(weight, reflectivity)
    if bounces == 0 or max(weight) < 256:
        return vadd(total, vmul(weight, sky(r)))
    reflected = spawn(point, hit, triangle, r)
    return vadd(total, trace(scene, reflectivity, reflected, weight, bounces - 1))


def srgb_threshold(b: int) -> int:
    """The least channel value whose byte is `b` or more."""

    def reaches(v: int) -> bool:
        if b <= 10:
            return (2 * v + 1) * 65892 > (2 * b - 1) * 1310720
        return (2 * v + 1) ** 5 * 10761**12 > (40 * b + 541) ** 12 * 131072**5

    return bisect_left(range(ONE), True, key=reaches)


def render(width: int, height: int, reflectivity: int, bounces: int) -> bytes:
    scene = reference_scene()
    thresholds = [srgb_threshold(b) for b in range(1, 256)]
    return bytes(
        bisect_right(thresholds, channel)
        for ray in camera_rays(width, height)
        for channel in trace(scene, reflectivity, ray, (ONE, ONE, ONE), bounces)
    )
