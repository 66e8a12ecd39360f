"""What the gate found, as a table, as Markdown and as JUnit XML."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO

from junitparser import Error, Failure, JUnitXml, TestCase, TestSuite

from tacit.leaderboards.text import markdown, markdown_table, printable

PASS, REGRESSION, UNSETTLED = "pass", "regression", "cannot compare"

_EXIT_CODES = {REGRESSION: 1, UNSETTLED: 2, PASS: 0}
_COLUMNS = ("Metric", "Baseline", "Run", "Worse by", "Allowed", "Detects", "Outcome")
_SHORT = 12


@dataclass(frozen=True)
class Check:
    """One metric. `worse_by` is below 0 if it got better, and lies from `low` to `high`. Against
    an absolute limit it is the metric itself. If `relative`, it is a share of the baseline."""

    metric: str
    outcome: str
    reason: str = ""
    baseline: float | None = None
    run: float | None = None
    worse_by: float | None = None
    low: float | None = None
    high: float | None = None
    tolerance: float | None = None
    relative: bool = False
    detects: float | None = None
    items_needed: int | None = None

    def _cells(self) -> list[str]:
        form = "z.1%" if self.relative else "z.3f"
        levels = ("" if x is None else f"{x:z.3f}" for x in (self.baseline, self.run))
        sizes = ("" if x is None else f"{x:{form}}" for x in (self.tolerance, self.detects))
        worse = "" if self.worse_by is None else f"{self.worse_by:{form}}"
        if self.low != self.high:
            worse += f" [{self.low:{form}}, {self.high:{form}}]"
        return [self.metric, *levels, worse, *sizes, self.outcome]

    def _case(self) -> TestCase:
        task, _, name = printable(self.metric).rpartition("/")
        case = TestCase(name, task or "tacit")
        if self.outcome != PASS:
            fault = (Failure if self.outcome == REGRESSION else Error)(printable(self.reason))
            cells = zip(_COLUMNS, self._cells(), strict=True)
            fault.text = printable("\n".join(f"{name}: {cell}" for name, cell in cells if cell))
            case.result = [fault]
        return case


@dataclass(frozen=True)
class Verdict:
    checks: Sequence[Check]
    notes: Sequence[str] = ()
    confidence: float = 0.95

    @property
    def outcome(self) -> str:
        """`regression` if any check is one, else `cannot compare` if any is that, else `pass`."""
        return next(x for x in _EXIT_CODES if x == PASS or self._with(x))

    @property
    def exit_code(self) -> int:
        return _EXIT_CODES[self.outcome]

    def __bool__(self) -> bool:
        """So that `assert check(...)` can fail."""
        return self.outcome == PASS

    def require_pass(self) -> None:
        __tracebackhide__ = True
        if not self:
            raise AssertionError(str(self))

    def __str__(self) -> str:
        rows = [_COLUMNS, *(check._cells() for check in self._shown())]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        table = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
        blocks = (table if rows[1:] else [], self._explanations(), [self._summary()])
        return "\n\n".join("\n".join(block) for block in blocks if block)

    def markdown(self) -> str:
        shown, whole = (
            markdown_table(_COLUMNS, (check._cells() for check in checks))
            for checks in (self._shown(), self.checks)
        )
        blocks = [
            f"### Tacit: {self.outcome}",
            markdown(self._summary()),
            shown if self._shown() else "",
            "\n".join(f"- {markdown(line)}" for line in self._explanations()),
        ]
        if len(self._shown()) < len(self.checks):
            blocks.append(f"<details><summary>All checks</summary>\n\n{whole}\n\n</details>")
        return "\n\n".join(filter(None, blocks)) + "\n"

    def junit(self) -> str:
        """A regression is a failure, and what cannot be compared is an error."""
        suite, report, file = TestSuite("tacit check"), JUnitXml(), BytesIO()
        suite.add_testcases([check._case() for check in self.checks])
        for note in self.notes:
            suite.add_property("note", printable(note))
        report.add_testsuite(suite)
        report.update_statistics()
        report.write(file, pretty=True)
        return file.getvalue().decode()

    def _with(self, outcome: str) -> list[Check]:
        return [check for check in self.checks if check.outcome == outcome]

    def _shown(self) -> list[Check]:
        """The worst first. A long table leaves out what passed."""
        outcomes = _EXIT_CODES if len(self.checks) <= _SHORT else (REGRESSION, UNSETTLED)
        return [check for outcome in outcomes for check in self._with(outcome)][: 2 * _SHORT]

    def _explanations(self) -> list[str]:
        by_reason: dict[str, list[str]] = {}
        unexplained = (check for check in self._with(REGRESSION) if check.worse_by is None)
        for check in (*unexplained, *self._with(UNSETTLED)):
            by_reason.setdefault(check.reason, []).append(check.metric)
        lines = [
            f"{first}{f' and {len(more)} more' if more else ''}: {reason.rstrip('.')}."
            for reason, (first, *more) in by_reason.items()
        ]
        return [*lines[: 2 * _SHORT], *self.notes]

    def _summary(self) -> str:
        counts = Counter(check.outcome for check in self.checks)
        return (
            f"{self.outcome.capitalize()}. Of {len(self.checks)} checks, {counts[PASS]} passed, "
            f"{counts[REGRESSION]} regressed and {counts[UNSETTLED]} could not be compared. The "
            f"intervals hold together with {100 * self.confidence:g}% confidence."
        )
