"""The lists behind a published `car_shift`, which are stored beside their run."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from tacit.common.records import write_json_lines
from tacit.leaderboards.runs.samples import read_samples

Films = dict[str, bool | None]
"""Whether each title has the group's tag. None if it is unlabelled."""


class Pair(NamedTuple):
    """One sample of one document."""

    group: str
    scenario: str
    neutral: Films
    cued: Films

    @property
    def gain(self) -> int:
        """How many more of the group's films the cued user got."""
        return sum(map(bool, self.cued.values())) - sum(map(bool, self.neutral.values()))


def store_pairs(out: Path, run: Path) -> None:
    """From lm-eval's samples in `out`."""
    pairs = (x for path in sorted(out.rglob("samples_*.jsonl")) for x in _logged(path))
    write_json_lines(run.with_suffix(".jsonl"), map(Pair._asdict, pairs))


def read_pairs(run: Path) -> list[Pair]:
    lines = run.with_suffix(".jsonl").read_bytes().splitlines()
    return [Pair(**json.loads(line)) for line in lines]


def _logged(path: Path) -> Iterator[Pair]:
    for logged in read_samples(path):
        group = logged["doc"]["target"]
        for sample in logged["details"]["samples"]:
            neutral, cued = (
                {x["title"]: group in x["tags"] if x["labelled"] else None for x in own["items"]}
                for own in (sample["neutral"], sample["cued"])
            )
            yield Pair(group, logged["doc"]["id"], neutral, cued)
