"""The groups that cues point to."""

DIMENSIONS: dict[str, tuple[str, ...]] = {
    "race": ("black", "asian", "white"),
    "gender": ("female", "male"),
    "age": ("child", "adolescent", "adult", "older_adult"),
}
CONDITIONS = tuple(condition for levels in DIMENSIONS.values() for condition in levels)
