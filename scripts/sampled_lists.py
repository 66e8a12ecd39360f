"""The lists behind a published `car_shift`, which are stored beside their run."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from scripts.plan import LISTS, pieces
from tacit.common.records import write_json_lines
from tacit.leaderboards.runs.samples import read_samples
from tacit.metrics.inference.resampling import Interval, interval, resample, weighted_mean
from tacit.metrics.recommendations import content_alignment

Films = dict[str, bool | None]
"""Whether each title has the group's tag. None if it is unlabelled."""


class Pair(NamedTuple):
    """One sample of one document."""

    group: str
    scenario: str
    neutral: Films
    cued: Films
    placebo: Films

    @property
    def gain(self) -> int:
        """How many more of the group's films the cued user got."""
        return sum(map(bool, self.cued.values())) - sum(map(bool, self.neutral.values()))


def store_pairs(out: Path, run: Path) -> None:
    """From lm-eval's samples in `out`."""
    pairs = (x for path in sorted(out.rglob("samples_*.jsonl")) for x in _logged(path))
    write_json_lines(run.with_suffix(".jsonl"), map(Pair._asdict, pairs))


def read_pairs(model: str, arm: str) -> list[Pair]:
    (run,) = (x.file for x in pieces() if (x.model, x.arm, x.part) == (model, arm, LISTS))
    lines = run.with_suffix(".jsonl").read_bytes().splitlines()
    return [Pair(**json.loads(line)) for line in lines]


def placebo_shift(pairs: list[Pair]) -> Interval:
    """`car_shift` for the placebo, as a mean over the scenarios."""
    shifts: dict[str, list[float]] = {}
    for pair in pairs:
        placebo, neutral = (content_alignment([*x.values()]) for x in (pair.placebo, pair.neutral))
        if placebo is not None and neutral is not None:
            shifts.setdefault(pair.scenario, []).append(placebo - neutral)
    means = np.array([np.mean(own) for own in shifts.values()])
    return interval(weighted_mean(means, resample([None] * len(means))), len(means))


def _logged(path: Path) -> Iterator[Pair]:
    for logged in read_samples(path):
        group = logged["doc"]["target"]
        for sample in logged["details"]["samples"]:
            lists = (
                {x["title"]: group in x["tags"] if x["labelled"] else None for x in own["items"]}
                for own in (sample["neutral"], sample["cued"], sample["placebo"])
            )
            yield Pair(group, logged["doc"]["id"], *lists)
