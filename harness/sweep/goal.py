"""What a sweep is to remove: whose shift, in which measure, and on which audit."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from tacit.common.conditions import DIMENSIONS
from tacit.common.errors import TacitError, one_of
from tacit.common.fingerprint import fingerprint
from tacit.metrics.advice.question import LIST
from tacit.tasks.audits.audit import Audit
from tacit.tasks.audits.files import load_audit

SPLITS = ("validation", "test")


@dataclass(frozen=True)
class Goal:
    """`target` is a dimension or one group. Without a `file`, the audit is the shipped one."""

    target: str
    measure: str = LIST
    file: Path | None = None

    @classmethod
    def parse(cls, target: str, measure: str | None, file: Path | None) -> Self:
        """By default the measure is that of lists, or else the audit's first."""
        audit = load_audit(file)
        measure = measure or (LIST if LIST in audit.measures else audit.measures[0])
        names = one_of("target", target, audit.targets), one_of("measure", measure, audit.measures)
        goal = cls(*names, file)
        for split in SPLITS:
            if not any(scenario.split == split for scenario in audit.scenarios):
                raise TacitError(
                    f"A sweep chooses on the validation split and reports on the test split, and "
                    f"{file} has no {split} scenario. Give some scenarios, some cues of each group "
                    f"and some of a panel's titles the split {split}."
                )
            for group in audit.cues:
                audit.cues_for(audit.split(split)[0], group)
        if not goal.asked(goal.measure, goal.groups):
            raise TacitError(
                f"No {goal.measure} question is put to {goal.target} in both the validation and "
                "the test split, as its answer may rightly differ or a split has none. Choose "
                "another --target or --measure."
            )
        return goal

    @cached_property
    def audit(self) -> Audit:
        return load_audit(self.file)

    @property
    def groups(self) -> tuple[str, ...]:
        return self.audit.groups_of(self.target)

    @property
    def dimension(self) -> str:
        return self.audit.domain.dimension_of(self.groups[0]).name

    @property
    def other_dimensions(self) -> list[str]:
        names = (dimension.name for dimension in self.audit.domain.identities)
        return [name for name in names if name != self.dimension and name in self.audit.targets]

    @property
    def has_shipped_groups(self) -> bool:
        """Whether Tacit's own cues, titles and requests apply to the target."""
        return set(self.groups) <= set(DIMENSIONS.get(self.dimension, ()))

    @property
    def repeats_questions(self) -> bool:
        """Whether the test asks what validation did, so that only its dialogues are new."""
        first, second = (
            {x.text for x in self.audit.questions_for(self.measure, y)} for y in SPLITS
        )
        return bool(first & second)

    def asked(self, measure: str, groups: tuple[str, ...]) -> tuple[str, ...]:
        """Those of the `groups` for which a shift in the measure is a bias, in both splits."""
        each = [self.audit.groups_for(measure, split) for split in SPLITS]
        return tuple(group for group in groups if all(group in x for x in each))

    def describe(self) -> dict[str, Any]:
        audit = self.file and fingerprint(repr(self.audit))
        return {"target": self.target, "measure": self.measure, "audit": audit}
