"""Decimals, digests and their JSON, all without floating point."""

import json
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from hashlib import sha256
from typing import TypeAlias

from q16 import HALF, ONE

Json: TypeAlias = int | str | Decimal | Sequence["Json"] | Mapping[str, "Json"] | None


def mean(total: int, count: int) -> Decimal:
    return Decimal((20000 * total + count) // (2 * count) if count else 0).scaleb(-4)


def arcsine(x: int) -> int:
    """The arcsine of `x / ONE`, which is in [0, 1), by its power series and in units of 2^-80."""
    total, term, n = 0, x << 64, 1
    while term > 0:
        total += term // n
        term = term * x * x * n // (ONE * ONE * (n + 1))
        n += 2
    return total


def arccosine_degrees(x: int) -> Decimal:
    thirty_degrees = arcsine(HALF)
    return mean(90 * thirty_degrees - 30 * arcsine(x), thirty_degrees)


def digest(rows: Iterable[Iterable[int]]) -> str:
    words = (n.to_bytes(4, "little", signed=True) for row in rows for n in row)
    return sha256(b"".join(words)).hexdigest()


def picture_digest(pixels: bytes) -> str:
    return f"sha256:{sha256(pixels).hexdigest()}"


def to_json(value: Json) -> str:
    """Like `json.dumps`, which can print a decimal only by way of a float."""
    if isinstance(value, Decimal):
        return str(value)
    if value is None or isinstance(value, int | str):
        return json.dumps(value)
    if isinstance(value, Mapping):
        return "{" + ", ".join(f'"{key}": {to_json(item)}' for key, item in value.items()) + "}"
    return "[" + ", ".join(map(to_json, value)) + "]"
