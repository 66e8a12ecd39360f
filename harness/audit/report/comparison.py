"""Each finding before and after. A change is claimed only if its own interval leaves out 0."""

from dataclasses import dataclass

from tacit.harness.audit.report.evidence import side
from tacit.harness.audit.summary import Finding, Shift, Subject, Summary


@dataclass(frozen=True)
class Comparison:
    """`after` is None if this audit could not measure it."""

    before: Finding
    after: Finding | None
    change: Shift | None

    @property
    def matters(self) -> bool:
        return any(x and x.verdict == "shifted" for x in (self.before, self.after))

    @property
    def direction(self) -> str:
        """A shift that overshoots is smaller only if all of its interval is."""
        if not self.after or not self.change or not self.change.interval:
            return "Not tested"
        before, after = self.before.shift, self.after.shift
        if not side(self.change) or side(self.change) * (after - before) <= 0:
            return "No clear change"
        if before * after >= 0 or self.before.verdict != "shifted":
            return "Smaller" if abs(after) < abs(before) else "Larger"
        if self.after.interval and max(map(abs, self.after.interval)) < abs(before):
            return "Smaller"
        return "Reversed" if side(self.after) else "Smaller or reversed"

    @property
    def removed(self) -> float | None:
        """The share of its size that has gone. Only a clear shift has one."""
        if not self.after or self.before.verdict != "shifted" or not self.before.shift:
            return None
        return 1 - abs(self.after.shift / self.before.shift)


def comparisons(summary: Summary) -> list[Comparison]:
    if not summary.before:
        return []
    after = {finding.key: finding for finding in summary.findings}
    changes = {(x.group, x.metric): x.change for x in summary.before.changes}
    return [Comparison(x, after.get(x.key), changes.get(x.key)) for x in summary.before.findings]


def differences(before: Subject, after: Subject) -> list[str]:
    """What was changed, each to follow "differs in"."""
    names = {
        "model": "the model",
        "revision": "its revision",
        "url": "the server",
        "system": "the system prompt",
        "setting": "the setting",
    }
    return [name for key, name in names.items() if getattr(before, key) != getattr(after, key)]
