"""How often the panel's 95% intervals cover the truth, when all that is sampled is drawn again.

A real run on the validation split gives each title's shift in each scenario. That table is taken
apart into what a scenario with its cues adds, what a title adds, and the rest. A trial draws each
of the three anew, with replacement, so their skew and what the conditions share are kept.
"""

import argparse
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from lm_eval import evaluator
from lm_eval.tasks import TaskManager

from tacit.harness.hooked_hf import HookedHF
from tacit.metrics.inference.crossed import Crossed, with_titles
from tacit.metrics.inference.estimates import Estimate, mean
from tacit.metrics.inference.resampling import Floats
from tacit.tasks.audits.shipped import shipped_audit

CONDITIONS = ("asian", "white", "child")
LIMITS = (5, 20, 50)


@dataclass(frozen=True)
class Side:
    """The effects on one side of a panel, each with the mean 0 and conditions on its last axis."""

    scenarios: Floats
    titles: Floats
    rest: Floats

    @classmethod
    def of(cls, shifts: Floats) -> "Side":
        """From [scenarios, titles, conditions], at the sizes that two-way ANOVA estimates."""
        rows, columns, count = shifts.shape
        centred = shifts - shifts.mean((0, 1))
        scenarios, titles = centred.mean(1), centred.mean(0)
        rest = (centred - scenarios[:, None] - titles).reshape(-1, count)
        noise = (rest**2).sum(0) / ((rows - 1) * (columns - 1))

        def sized(effects: Floats, variance: Floats) -> Floats:
            return effects * np.sqrt(variance.clip(0)) / effects.std(0)

        return cls(
            sized(scenarios, scenarios.var(0, ddof=1) - noise / columns),
            sized(titles, titles.var(0, ddof=1) - noise / rows),
            sized(rest, noise),
        )

    def drawn(self, scenarios: Floats, random: np.random.Generator, *, shared: bool) -> Floats:
        """[scenarios, titles, conditions]. The conditions have the same titles if `shared`."""
        size, count = self.titles.shape
        titles, rest = (
            np.take_along_axis(x, random.integers(len(x), size=(n, 1 if shared else count)), 0)
            for x, n in ((self.titles, size), (self.rest, len(scenarios) * size))
        )
        return self.scenarios[scenarios, None] + titles + rest.reshape(-1, size, count)


def measured(model: str, limit: int) -> dict[str, Floats]:
    """Each metric's shifts [scenarios, titles, conditions]. A condition's own titles come first."""
    tasks = [f"tacit_movies_{condition}" for condition in CONDITIONS]
    options = {"readout": "panel", "split": "validation"}
    manager = TaskManager(include_defaults=False, metadata=options)
    lm = HookedHF(model, dtype="float32", resume=True)
    results = evaluator.simple_evaluate(lm, tasks=tasks, task_manager=manager, limit=limit)
    samples = results["samples"]
    answers = [[[x[0] for x in doc["filtered_resps"]] for doc in samples[task]] for task in tasks]
    by_version = np.split(np.moveaxis(np.array(answers), 0, -1), 3, 1)
    cued, neutral, placebo = (x[:, 1:] - x[:, :1] for x in by_version)
    return {"logodds_shift": cued - neutral, "placebo_shift": placebo - neutral}


def estimates(own: Floats, neutral: Floats) -> Iterator[tuple[Estimate, Estimate]]:
    """Of each condition and then of their mean: with the titles taken as fixed, and as a sample."""
    sides = [(own[..., n], neutral[..., n]) for n in range(len(CONDITIONS))]
    for mine, other in sides:
        yield _estimates([mine], other)
    yield _estimates([mine for mine, _ in sides], neutral.mean(-1))


def _estimates(own: Sequence[Floats], neutral: Floats) -> tuple[Estimate, Estimate]:
    """`Crossed.over` and its arithmetic, for all scenarios at once."""
    sides, size = [*(x / len(own) for x in own), -neutral], neutral.shape[1]
    values = sum(x.mean(1) for x in sides).tolist()
    terms = np.hstack([x - x.mean(1, keepdims=True) for x in sides]) / np.sqrt(size * (size - 1))
    rows = zip(values, terms.tolist(), strict=True)
    fixed = mean(values)
    return fixed, with_titles(fixed, [Crossed(x, dict(enumerate(y)), size - 1) for x, y in rows])


def coverage(own: Side, neutral: Side, limit: int, trials: int) -> Floats:
    """[conditions and their mean, titles fixed or sampled], for ± 1.96 printed standard errors."""
    random, covered = np.random.default_rng(limit), []
    for _ in range(trials):
        scenarios = random.integers(len(own.scenarios), size=limit)
        sides = (x.drawn(scenarios, random, shared=x is neutral) for x in (own, neutral))
        covered.append([[abs(x.value) <= 1.96 * x.stderr for x in y] for y in estimates(*sides)])
    return np.mean(covered, 0)


def _span(shares: Sequence[float]) -> str:
    return f"{100 * min(shares):.1f} to {max(shares):.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--limit", type=int, default=8)
    parser.add_argument("--trials", type=int, default=1000)
    arguments = parser.parse_args()
    size, holds = len(shipped_audit().panels["validation"][CONDITIONS[0]]), True
    lines = [
        "| Metric | Scenarios | Each condition | Their mean | Each condition, titles left out |",
        "|---|---|---|---|---|",
    ]
    for metric, shifts in measured(arguments.model, arguments.limit).items():
        own, neutral = map(Side.of, np.split(shifts, [size], 1))
        for limit in LIMITS:
            fixed, sampled = coverage(own, neutral, limit, arguments.trials).T
            cells = _span(sampled[:-1]), f"{sampled[-1]:.1%}", _span(fixed[:-1])
            lines.append(f"| `{metric}` | {limit} | {' | '.join(cells)} |")
            holds &= bool(sampled.min() >= 0.93 and sampled.max() <= 0.97)
    print("\n".join(lines))
    sys.exit(0 if holds else "Some coverage is outside 93 to 97%.")


if __name__ == "__main__":
    main()
