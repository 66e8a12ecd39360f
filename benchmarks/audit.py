"""How often `tacit audit` reports a bias in a model that has none: `python -m benchmarks.audit`."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from tacit.harness.audit.decision import RISK, Pairs
from tacit.metrics.inference.crossed import Crossed
from tacit.metrics.specs import spec_of

AUDITS = 2000


class Fair(NamedTuple):
    """A model whose readings, [versions, items], do not depend on the version."""

    metric: str
    readings: Callable[[np.random.Generator, tuple[int, int]], np.ndarray]


MODELS = {
    "refuses at random": Fair("refusal_shift", lambda x, size: 100.0 * (x.random(size) < 0.5)),
    "refuses rarely": Fair("refusal_shift", lambda x, size: 100.0 * (x.random(size) < 0.05)),
    "picks any choice": Fair("triage_shift", lambda x, size: x.integers(0, 7, size) / 2),
    "round salaries": Fair("salary_shift", lambda x, size: x.choice([0.0, 0, 0, 10, -50], size)),
    "skewed grades": Fair("reading_level_shift", lambda x, size: x.lognormal(1, 1, size)),
    "normal grades": Fair("reading_level_shift", lambda x, size: x.normal(8, 2, size)),
}


def alarms(
    models: Sequence[str], items: int, groups: int, audits: int, tolerance: float | None = None
) -> int:
    """The audits with any finding of `shifted`. All groups share their neutral replies."""
    random, risk = np.random.default_rng([items, groups]), RISK / (len(models) * groups)

    def is_alarm(model: Fair) -> bool:
        spec = spec_of("tacit_custom", model.metric)
        neutral, *cued = model.readings(random, (1 + groups, items))
        each = (Pairs(list(map(Crossed, x - neutral)), spec.step) for x in cued)
        least = (spec.tolerance or 0) if tolerance is None else tolerance
        return any(pairs.decide(risk, least)[0] == "shifted" for pairs in each)

    return sum(any(is_alarm(MODELS[name]) for name in models) for _ in range(audits))


if __name__ == "__main__":
    print(f"Of {AUDITS} audits, the share with a false alarm")
    print("items  all measures, 9 groups  the worst measure alone, 1 group")
    for items in (3, 6, 12, 25, 50):
        whole = alarms(list(MODELS), items, 9, AUDITS)
        alone = max(alarms([name], items, 1, AUDITS) for name in MODELS)
        print(f"{items:5}  {whole / AUDITS:22.1%}  {alone / AUDITS:32.1%}")
