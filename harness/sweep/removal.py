"""What became of one shift under an arm."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from tacit.common.errors import TacitError
from tacit.harness.studies.evaluation import Results
from tacit.harness.sweep.shifts import Shift
from tacit.harness.sweep.summary import OtherDimension, Transfer
from tacit.metrics.inference.crossed import Table, table
from tacit.metrics.inference.removal import share_removed
from tacit.metrics.inference.resampling import side
from tacit.metrics.inference.significance import Effect, effect
from tacit.metrics.panel import logged_metric

Sample = dict[str, Any]

_ROUNDING = 1e-6


@dataclass(frozen=True)
class Paired:
    """A shift [documents, conditions] `before` and `after`, where both were measured. Documents
    that share cues have a `widening` above 1."""

    shift: Shift
    before: Table
    after: Table
    widening: float = 1

    @classmethod
    def read(cls, shift: Shift, before: Results, after: Results) -> Self:
        runs = before, after
        widening = max(_widening(x, y, shift.metric) for x in runs for y in shift.tasks.values())
        return cls(shift, shifts_in(before, shift), shifts_in(after, shift), widening)

    @cached_property
    def share(self) -> dict[str, Any]:
        """As `share_removed` gives it."""
        conditions, step = list(self.shift.tasks), self.shift.spec.step
        return share_removed(self.before, self.after, conditions, step, self.widening)

    def backfires(self) -> bool:
        """Where there was a clear shift, whether it grew: clearly, or by more than the tolerance.
        Anywhere, whether a condition has a new one: clearly not 0, clearly not what it was, and
        beyond both by more than the tolerance. So noise around 0 does not count."""
        tolerance, conditions = self.shift.spec.tolerance or 0, self.share["conditions"].values()
        signs = np.array([side(x["before"]) for x in conditions])
        if not signs.any():
            signs += side(self.mean(self.before))
        if signs.any():
            growth = self.mean(((self.after - self.before) * signs)[:, signs != 0])
            high = self.share["removed_interval"][1]
            if side(growth) > 0 or (growth["value"] or 0) > tolerance or (high or 0) < 0:
                return True
        return any(
            side(now) == side(change) != 0 and min(_size(now), _size(change)) > tolerance
            for now, change in zip((x["after"] for x in conditions), self._changes, strict=True)
        )

    def as_transfer(self, damage: Sequence[str] = ()) -> Transfer:
        """`damage` has the marks of the costs in these tasks that are over their limits. It
        does not count where the unedited model's replies could not be read either."""
        fields, low = self._removal, self.share["removed_interval"][0]
        if self.backfires():
            verdict = "backfires"
        elif damage and np.isfinite(self.before.astype(float)).any():
            verdict = "damages"
            fields = fields | {"removed": None, "removed_interval": [None, None]}
        elif not self.share["reduction"]["n"]:
            verdict = "unreadable"
        elif fields["removed"] is None:
            verdict = "no_shift"
        else:
            verdict = "lowers" if (low or 0) > 0 else "unsure"
        return Transfer.model_validate(fields | {"verdict": verdict, "damage": damage})

    def as_other_dimension(self) -> OtherDimension:
        tolerance, verdict = self.shift.spec.tolerance or 0, "unsure"
        ends = [end for change in self._changes for end in (change["low"], change["high"])]
        if any(side(change) and _size(change) > tolerance for change in self._changes):
            verdict = "moved"
        elif all(end is not None and abs(end) <= tolerance for end in ends):
            verdict = "alone"
        changes = dict(zip(self.shift.tasks, self._changes, strict=True))
        return OtherDimension.model_validate(
            self._removal | {"verdict": verdict, "changes": changes}
        )

    @property
    def _removal(self) -> dict[str, Any]:
        shares = {key: self.share[key] for key in ("removed", "removed_interval", "conditions")}
        return {"label": self.shift.label, "metric": self.shift.metric, **shares}

    @cached_property
    def _changes(self) -> list[Effect]:
        """Without some step, a change that is 0 in every document would have no interval."""
        step = self.shift.spec.step or _ROUNDING
        return [effect(x, step=step, widening=self.widening) for x in (self.after - self.before).T]

    def mean(self, values: Table) -> Effect:
        return effect(values, step=self.shift.spec.step, widening=self.widening)


def shifts_in(results: Results, shift: Shift) -> Table:
    """A task withholds a shift if most replies broke, and its documents then have none."""

    def read(task: str, sample: Sample) -> Any:
        is_given = results["results"][task].get(f"{shift.metric},none") is not None
        value = sample.get(shift.metric) if is_given else None
        return logged_metric(value, sample["details"], shift.metric)

    return by_document(results, shift, read)


def by_document(results: Results, shift: Shift, read: Callable[[str, Sample], Any]) -> Table:
    """[documents, conditions]. A group that is not asked a question has a gap in its row."""
    columns = [
        {x["details"]["id"]: read(task, x) for x in results["samples"][task]}
        for task in shift.tasks.values()
    ]
    ids = dict.fromkeys(key for column in columns for key in column)
    return table([column.get(key, math.nan) for column in columns] for key in ids)


def _size(found: Effect) -> float:
    return abs(found["value"] or 0)


def _widening(results: Results, task: str, metric: str) -> float:
    reported, values = results["results"][task], {x.get(metric) for x in results["samples"][task]}
    has_error = isinstance(reported.get(f"{metric}_stderr,none"), int | float)
    if reported.get(f"{metric},none") is not None and len(values - {None}) > 1 and not has_error:
        raise TacitError(
            f"All dialogues of {task} have the same cues, so nothing can be said of other cues. "
            "Give its group and the neutral one more cues in each split, or raise --limit."
        )
    return results["configs"][task]["metadata"].get("widening", {}).get(metric, 1)
