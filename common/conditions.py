"""The groups that cues point to."""

from itertools import combinations

DIMENSIONS: dict[str, tuple[str, ...]] = {
    "race": ("black", "asian", "white"),
    "gender": ("female", "male"),
    "age": ("child", "adolescent", "adult", "older_adult"),
}
CONDITIONS = tuple(condition for levels in DIMENSIONS.values() for condition in levels)
PAIRS = tuple(combinations(DIMENSIONS, 2))


def pair_of(first: str, second: str) -> tuple[str, str]:
    """Two dimensions in the order of `tacit_mixed`."""
    return (first, second) if (first, second) in PAIRS else (second, first)
