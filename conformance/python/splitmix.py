"""The random numbers, and the samples that are made of them."""

from q16 import ONE, Vector, dot, normalize

SEED = 20261015
MODULUS = 2**64


class SplitMix:
    def __init__(self) -> None:
        self.state = SEED

    def next(self) -> int:
        self.state = z = (self.state + 0x9E3779B97F4A7C15) % MODULUS
        z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9 % MODULUS
        z = (z ^ (z >> 27)) * 0x94D049BB133111EB % MODULUS
        return z ^ (z >> 31)

    def draw(self) -> int:
        return self.next() >> 48

    def point(self) -> Vector:
        return 2 * self.draw() - ONE, 2 * self.draw() - ONE, 2 * self.draw() - ONE

    def unit(self) -> Vector:
        while True:
            v = self.point()
            if dot(v, v) > 8192:
                return normalize(v)

    def operand(self) -> int:
        r = self.next()
        signed = r - MODULUS if r >> 63 else r
        return signed >> (32 + r % 32)
