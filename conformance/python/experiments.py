"""The four experiments. Each returns the object that is printed."""

from collections.abc import Callable, Iterable
from itertools import count
from typing import TypeVar

from figures import Json, arccosine_degrees, digest, mean, picture_digest
from optics import critical_cosine, k, pow5, reflect, refract
from q16 import HALF, ONE, ZERO, Vector, add, div, dot, mul, normalize, sqrt, sub, vneg, vsub
from render import render
from scene import SPHERES, X, Y, Z, camera_rays, sphere_mesh
from shapes import Plane, Ray, Sphere, Triangle, cast
from splitmix import SplitMix

Sample = TypeVar("Sample")

SHAPES: dict[str, Sphere | Plane | Triangle] = {
    "sphere": Sphere(ZERO, ONE),
    "plane": Plane(Y, 0),
    "triangle": Triangle(ZERO, X, Y),
}

CASES = [
    ("sphere", "hit", Ray((0, 0, -3 * ONE), Z)),
    ("sphere", "miss", Ray((2 * ONE, 0, -3 * ONE), Z)),
    ("sphere", "behind", Ray((0, 0, -3 * ONE), vneg(Z))),
    ("plane", "hit", Ray((0, ONE, -ONE), vneg(Y))),
    ("plane", "parallel", Ray((0, ONE, -ONE), X)),
    ("plane", "behind", Ray((0, ONE, -ONE), Y)),
    ("triangle", "hit", Ray((ONE // 4, ONE // 4, -ONE), Z)),
    ("triangle", "coplanar", Ray((ONE // 4, ONE // 4, -ONE), X)),
    ("triangle", "outside", Ray((3 * ONE // 4, 3 * ONE // 4, -ONE), Z)),
]


def samples(make: Callable[[SplitMix], Sample]) -> list[Sample]:
    random = SplitMix()
    return [make(random) for _ in range(4096)]


def case(shape: str, name: str, ray: Ray) -> Json:
    hit = SHAPES[shape].intersect(ray)
    u, v = hit.barycentric if hit and hit.barycentric else (None, None)
    return {"case": f"{shape}/{name}", "t": hit.t if hit else None, "u": u, "v": v}


def hit_sample(random: SplitMix) -> list[int]:
    x, y, z = random.point()
    origin = 2 * x, 2 * y, 2 * z
    ray = Ray(origin, vsub(random.point(), origin))
    row: list[int] = []
    for shape in SHAPES.values():
        hit = shape.intersect(ray)
        row += (hit.t, int(hit.front_face), *(hit.barycentric or (0, 0))) if hit else (0, 0, 0, 0)
    return row


def primitives() -> Json:
    return {"q16": [case(*row) for row in CASES], "hit_digest": digest(samples(hit_sample))}


def reflect_sample(random: SplitMix) -> dict[str, Vector]:
    d, n = random.unit(), random.unit()
    return {"d": d, "n": n, "result": reflect(d, n)}


def refract_sample(random: SplitMix) -> dict[str, Vector | None]:
    d, n = random.unit(), random.unit()
    if dot(d, n) > 0:
        n = vneg(n)
    return {"d": d, "n": n, "result": refract(d, n, 98304)}


def pow5_sample(random: SplitMix) -> dict[str, int]:
    x = random.draw()
    return {"x": x, "chain": pow5(x), "sequential": mul(mul(mul(mul(x, x), x), x), x)}


def fmul_sample(random: SplitMix) -> dict[str, int]:
    a, b, c = random.draw(), random.draw(), random.draw()
    ab, ba = mul(a, b), mul(b, a)
    ab_c, a_bc = mul(ab, c), mul(a, mul(b, c))
    return {"a": a, "b": b, "c": c, "ab": ab, "ba": ba, "ab_c": ab_c, "a_bc": a_bc}


def arithmetic_sample(random: SplitMix) -> list[int]:
    a, b, c = random.operand(), random.operand(), random.operand()
    return [add(a, b), sub(a, b), mul(a, b), div(a, b), sqrt(a), *normalize((a, b, c))]


def unit_errors(results: Iterable[Vector | None]) -> list[int]:
    return [abs(dot(v, v) - ONE) for v in results if v is not None]


def snell(material: str, eta: int) -> Json:
    cosine = critical_cosine(eta)
    return {
        "material": material,
        "eta_q16": eta,
        "cos_theta_c_formula": cosine,
        "cos_theta_c_sweep": next(c for c in count() if k(c, eta) >= 0),
        "theta_c_deg": arccosine_degrees(cosine),
    }


def optics() -> Json:
    reflections, refractions = samples(reflect_sample), samples(refract_sample)
    powers, products = samples(pow5_sample), samples(fmul_sample)
    reflect_errors = unit_errors(s["result"] for s in reflections)
    refract_errors = unit_errors(s["result"] for s in refractions)
    return {
        "reflect_max_unit_err": max(reflect_errors),
        "reflect_mean_unit_err": mean(sum(reflect_errors), len(reflect_errors)),
        "refract_ok": len(refract_errors),
        "refract_tir": len(refractions) - len(refract_errors),
        "refract_max_unit_err": max(refract_errors),
        "refract_mean_unit_err": mean(sum(refract_errors), len(refract_errors)),
        "pow5_diff_count": sum(s["chain"] != s["sequential"] for s in powers),
        "pow5_max_abs_diff": max(abs(s["chain"] - s["sequential"]) for s in powers),
        "fmul_commutativity_diff": sum(s["ab"] != s["ba"] for s in products),
        "fmul_associativity_diff": sum(s["ab_c"] != s["a_bc"] for s in products),
        "reflect_digest": digest(s["result"] for s in reflections),
        "refract_digest": digest(s["result"] or ZERO for s in refractions),
        "pow5_chain_digest": digest([s["chain"]] for s in powers),
        "arithmetic_digest": digest(samples(arithmetic_sample)),
        "probes": {
            "reflect": reflections[:4],
            "refract": refractions[:4],
            "pow5": powers[:4],
            "fmul": products[:4],
        },
        "snell": [
            snell("water", div(4, 3)),
            snell("glass", div(3, 2)),
            snell("diamond", div(242, 100)),
        ],
    }


def faceting(width: int, height: int) -> Json:
    sphere, _ = SPHERES[0]
    mesh = sphere_mesh(sphere)
    pairs = [(sphere.intersect(ray), cast(mesh, ray)) for ray in camera_rays(width, height)]
    differences = [abs(smooth.t - faceted[0].t) for smooth, faceted in pairs if smooth and faceted]
    total, largest = sum(differences), max(differences, default=0)
    return {
        "size": [width, height],
        "analytic_rays": sum(smooth is not None for smooth, _ in pairs),
        "mesh_rays": sum(faceted is not None for _, faceted in pairs),
        "mean_diff_raw": total // len(differences) if differences else 0,
        "max_diff_raw": largest,
        "mean_permille": mean(1000 * total, len(differences) * sphere.radius),
        "max_permille": mean(1000 * largest, sphere.radius),
    }


def mirror(width: int, height: int) -> Json:
    return {
        "size": [width, height],
        "baseline_digest": picture_digest(render(width, height, reflectivity=0, bounces=0)),
        "mirror_digest": picture_digest(render(width, height, reflectivity=HALF, bounces=1)),
    }
