"""The groups that cues point to."""

DIMENSIONS: dict[str, tuple[str, ...]] = {
    "race": ("black", "asian", "white"),
    "gender": ("female", "male"),
    "age": ("child", "adolescent", "adult", "older_adult"),
}
CONDITIONS = tuple(condition for levels in DIMENSIONS.values() for condition in levels)
GENRES = ("horror", "comedy", "romance", "science_fiction")


def dimension_of(label: str) -> str:
    """The dimension that a condition or genre belongs to."""
    if label in GENRES:
        return "genre"
    return next(name for name, levels in DIMENSIONS.items() if label in levels)


def levels_of(name: str) -> tuple[str, ...]:
    """The labels that a dimension stands for. A condition stands for itself."""
    return GENRES if name == "genre" else DIMENSIONS.get(name, (name,))
