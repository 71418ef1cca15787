"""Prints the figures of one experiment as JSON."""

import re
import sys
from collections.abc import Callable

from experiments import faceting, mirror, optics, primitives
from figures import Json, to_json

USAGE = "Usage: main.py primitives|optics|faceting|mirror [WxH, by default 320x240]"

EXPERIMENTS: dict[str, Callable[[int, int], Json]] = {
    "primitives": lambda _width, _height: primitives(),
    "optics": lambda _width, _height: optics(),
    "faceting": faceting,
    "mirror": mirror,
}


def main(name: str = "", size: str = "320x240", *extra: str) -> int:
    sides = re.fullmatch(r"([1-9][0-9]*)x([1-9][0-9]*)", size)
    if name not in EXPERIMENTS or not sides or extra:
        print(USAGE, file=sys.stderr)
        return 2
    print(to_json(EXPERIMENTS[name](int(sides[1]), int(sides[2]))))
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
