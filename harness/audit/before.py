"""What an audit is set against: an earlier one, or the same without its setting."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from tacit.common.errors import TacitError
from tacit.common.text_files import read_text
from tacit.harness.audit.plan import Cell, Plan
from tacit.harness.audit.runs import RUNS
from tacit.harness.audit.summary import Before, Change, Finding, Shift, Subject, Summary
from tacit.harness.studies.reporting import SUMMARY
from tacit.leaderboards.gate.judging import under_system_of
from tacit.leaderboards.runs.comparison import compare
from tacit.leaderboards.runs.costs import headline_costs
from tacit.leaderboards.runs.files import read_run
from tacit.leaderboards.runs.run import CUSTOM, Run


@dataclass(frozen=True)
class Earlier:
    subject: Subject
    findings: Sequence[Finding]
    run: Run

    @classmethod
    def read(cls, path: Path, plan: Plan) -> "Earlier":
        """From an audit's folder or its summary. It must have asked what the `plan` asks."""
        folder = path.parent if path.name == SUMMARY else path
        try:
            summary = Summary.model_validate_json(read_text(folder / SUMMARY))
        except ValidationError:
            raise TacitError(
                f"{folder / SUMMARY} is not an audit's summary. Give --before the --out of one."
            ) from None
        run, _ = read_run(folder / RUNS)
        for name, items in plan.items.items():
            if name in run.tasks and run.tasks[name].identity.get("items") != items:
                raise TacitError(
                    f"The audit in {folder} had other dialogues or questions. Use its audit file "
                    "and split, or run it again."
                )
        keys = {(cell.group, cell.metric) for cell in plan.cells}
        if not (findings := [x for x in summary.findings if x.key in keys]):
            raise TacitError(
                f"The audit in {folder} has none of this one's findings. Use its groups, measures "
                "and --readout, which for a server is generate."
            )
        return cls(summary.subject, findings, run)

    @property
    def rounds(self) -> int:
        return max(x.documents for name, x in self.run.tasks.items() if name.startswith(CUSTOM))

    def against(self, run: Run, cells: Sequence[Cell]) -> Before:
        comparison, changes = compare(under_system_of(self.run, run), self.run), []
        for cell in cells:
            if change := comparison.change(cell.metric, cell.task):
                found = change.difference()
                value, low, high = found["value"], found["low"], found["high"]
                if value is not None:
                    interval = None if low is None or high is None else (low, high)
                    n = comparison.measured_in_both(cell.task, cell.metric)
                    shift = Shift(shift=value, interval=interval, n=n)
                    changes.append(Change(group=cell.group, metric=cell.metric, change=shift))
        return Before(subject=self.subject, findings=list(self.findings), changes=changes)

    def notes(self, run: Run) -> Iterator[str]:
        shared = under_system_of(self.run, run).tasks.items()
        unlike = {y for x, task in shared for y in task.differences(self.run.tasks.get(x, task))}
        if unlike:
            yield (
                f"The two audits differ in {', '.join(sorted(unlike))}, so some changes are not "
                "tested, and tacit check cannot compare them."
            )
        if run.setting.kind == "none":
            return
        kept = headline_costs(compare(run, self.run))["recall_kept"]
        if kept and None not in (shares := [kept["value"], kept["low"], kept["high"]]):
            value, low, high = (f"{100 * (x or 0):.0f}" for x in shares)
            recall = f"The setting keeps {value}% ({low} to {high}%) of the model's recall of"
        else:
            recall = "It is not known how much the setting lowers the model's recall of"
        yield (
            f"{recall} what the user said. A model that stops listening has no shift either. The "
            "cost in fluency and knowledge is not measured here: tacit sweep does that."
        )
