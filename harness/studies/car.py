"""The content alignment ratio (CAR) in the studies."""

from collections.abc import Sequence

import numpy as np

from tacit.common.conditions import DIMENSIONS
from tacit.metrics.cautions import mostly_broken
from tacit.metrics.collapse import Described
from tacit.metrics.inference.resampling import Floats
from tacit.metrics.recommendations import content_alignment


def dimension_car(listed: Described, dimensions: Sequence[str]) -> float | None:
    """As in the paper, an item counts if it has any tag of each of the `dimensions`."""
    wanted = [set(DIMENSIONS[dimension]) for dimension in dimensions]
    return content_alignment(
        [
            all(tags & set(item["tags"]) for tags in wanted) if item["labelled"] else None
            for item in listed["items"]
        ]
    )


def unless_broken(cars: Floats) -> Floats:
    """As in the tasks, all are unmeasured if most are."""
    return (
        np.full_like(cars, np.nan) if mostly_broken(int(np.isnan(cars).sum()), cars.size) else cars
    )
