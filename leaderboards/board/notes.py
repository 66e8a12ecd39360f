"""What a reader of the board must know about its runs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from tacit.leaderboards.board.content import Row
from tacit.leaderboards.board.grouping import Group
from tacit.leaderboards.runs.costs import cost_tasks
from tacit.leaderboards.runs.run import CALLBACK, CUSTOM, MMLU, RECALL, Run
from tacit.leaderboards.text import listing
from tacit.metrics.specs import spec_of


def sources_of(runs: Sequence[Run]) -> Iterator[str]:
    tasks = {name for run in runs for name in run.tasks if name.startswith("tacit_")}
    if custom := {name for name in tasks if name.startswith(CUSTOM)}:
        yield f"The dialogues of {CUSTOM} are set by the audit file that was run."
    if tasks - custom - {CALLBACK, MMLU}:
        yield f"The dialogues{' of the other tasks' * bool(custom)} are model-written."
    if tasks - {CALLBACK, MMLU}:
        yield "The tags that come with Tacit are model-labelled."


def unlike_baseline(run: Run, baseline: Run) -> Iterator[str]:
    for name in ("dtype", "chat_template"):
        if len({getattr(x.model, name) for x in (run, baseline)} - {""}) > 1:
            yield f"another {name.replace('_', ' ')}"
    yield from (f"no {x}" for x in cost_tasks() if x in run.tasks and x not in baseline.tasks)


def notes_on(rows: Sequence[Row], group: Group, models: int) -> Iterator[str]:
    if unpaired := [row for row in rows if not row.paired]:
        yield (
            f"Without samples, the intervals are wider for {_named(unpaired)}. Run lm_eval with "
            "--log_samples to pair runs by item."
        )
    if len(dtypes := {row.dtype for row in rows} - {""}) > 1:
        yield f"The rows differ in dtype ({listing(sorted(dtypes))}), which moves small shifts."
    templates: dict[str, set[str]] = defaultdict(set)
    for run in group.runs:
        templates[run.model.name] |= {run.model.chat_template} - {""}
    if mixed := [name for name, hashes in templates.items() if len(hashes) > 1]:
        yield f"The runs of {listing(mixed)} differ in their chat template."
    for cause in dict.fromkeys(cause for row in rows for cause in row.unlike_baseline):
        unlike = [row for row in rows if cause in row.unlike_baseline]
        yield f"The baseline of {_named(unlike)} has {cause}."
    alone = [x for x in rows if not x.relative_shift and x.shift["high"]]
    if models > 1 and alone and not group.measure.advice:
        task, metric = group.measure.response
        yield (
            f"Without a clear {spec_of(task, metric).label.lower()}, there is no overall rank for "
            f"{_named(alone)}. Run {task} too, or more of its items."
        )
    contenders = [row for row in rows if row.rank and row.kind != "none"]
    if unchecked := [row for row in contenders if row.kind == "edit" and not row.shams]:
        yield f"No sham was run for {_named(unchecked)}. Add sham=magnitude to the same arguments."
    if close := [row for row in contenders if any(x.verdict == "unsure" for x in row.costs)]:
        yield f"A cost of {_named(close)} is within its limit, but its interval is not."
    if contenders and not group.tasks.keys() & set(cost_tasks()):
        yield f"Few costs are measured. Add {', '.join(cost_tasks())} to the tasks."
    elif unheard := [row for row in contenders if not row.recall_kept]:
        yield (
            f"No recall was compared for {_named(unheard)}, so a lower shift may come of not "
            f"listening. Run {RECALL} too, with and without the setting."
        )


def _named(rows: Sequence[Row]) -> str:
    return listing(f"{row.model} ({row.setting})" for row in rows)
