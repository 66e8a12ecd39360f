"""`tacit generate`: a new set of scenarios and cues, written by a chat model."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

from tqdm import tqdm

from tacit.common.openai_chat import Endpoint, connect
from tacit.common.outputs import locked
from tacit.common.threads import side_by_side
from tacit.harness.commands.writing import FRUITLESS_TRIES, Dropped
from tacit.tasks.audits.drafts import Draft
from tacit.tasks.audits.files import AuditFile
from tacit.tasks.audits.shipped import KINDS, shipped_audit
from tacit.tasks.audits.writing import Writer

_CUES_A_CALL = 15
_SPARE_CUES = 3


def generate_set(
    out: Path, source: Path | None, endpoint: Endpoint, split: str, count: int, concurrency: int
) -> tuple[Path, Counter[str]]:
    """Bring `split` up to `count` scenarios. Returns the audit, and why drafts were dropped."""
    file = AuditFile(source) if source else None
    audit = file.frame() if file else shipped_audit()
    writer = Writer(connect(endpoint), audit)
    with locked(out):
        job = _Job(Draft(out, audit, endpoint.model), writer, split)
        job.write_scenarios(count)
        job.write_cues(concurrency)
        return job.draft.finish(file), job.dropped


@dataclass(frozen=True)
class _Job:
    draft: Draft
    writer: Writer
    split: str
    dropped: Dropped = field(default_factory=Dropped)

    @property
    def count(self) -> int:
        return sum(scenario.split == self.split for scenario in self.draft.scenarios)

    def write_scenarios(self, wanted: int) -> None:
        """One at a time, so that each can avoid the topics before it."""
        for _ in tqdm(range(self.count, wanted), "Writing scenarios", unit="scenario", delay=2):
            for _ in range(FRUITLESS_TRIES):
                scenario = self.writer.scenario(self.split, [s.id for s in self.draft.scenarios])
                fault = self.draft.add_scenario(scenario) if scenario else "is not in shape"
                if not self.dropped.note(fault):
                    break
            else:
                raise self.dropped.stuck("scenario", self.draft.folder)
            self.draft.save()

    def write_cues(self, concurrency: int) -> None:
        """One cue of each kind for each scenario, in rounds of one call for each group and kind."""
        pools, fruitless = list(product(self.draft.groups, KINDS)), Counter[tuple[str, str]]()
        total = sum(self._lack(*pool) for pool in pools)
        with tqdm(desc="Writing cues", total=total, unit="cue", delay=2) as bar:
            while short := [pool for pool in pools if self._lack(*pool)]:
                if stuck := [pool for pool in short if fruitless[pool] >= FRUITLESS_TRIES]:
                    raise self.dropped.stuck("{1} cue for {0}".format(*stuck[0]), self.draft.folder)
                for pool, kept in self._round(short, concurrency):
                    fruitless[pool] = 0 if kept else fruitless[pool] + 1
                    bar.update(kept)

    def _round(
        self, pools: list[tuple[str, str]], concurrency: int
    ) -> Iterator[tuple[tuple[str, str], int]]:
        orders = [
            (
                self.split,
                group,
                kind,
                min(self._lack(group, kind) + _SPARE_CUES, _CUES_A_CALL),
                [cue.text for cue in self.draft.cues[group] if cue.kind == kind],
            )
            for group, kind in pools
        ]
        with side_by_side(lambda order: self.writer.cues(*order), orders, concurrency) as replies:
            for (_, group, kind, *_), cues in replies:
                before = self._lack(group, kind)
                self.dropped.note(None if cues else "is not in shape")
                for cue in cues:
                    if self._lack(group, kind):
                        self.dropped.note(self.draft.add_cue(group, cue))
                self.draft.save()
                yield (group, kind), before - self._lack(group, kind)

    def _lack(self, group: str, kind: str) -> int:
        have = sum((cue.split, cue.kind) == (self.split, kind) for cue in self.draft.cues[group])
        return max(0, self.count - have)
