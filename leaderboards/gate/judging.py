"""A run against its baseline, metric by metric."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from tacit.common.errors import TacitError
from tacit.leaderboards.gate.evidence import task_checks
from tacit.leaderboards.gate.rules import Rules, matches
from tacit.leaderboards.gate.verdict import PASS, REGRESSION, UNSETTLED, Check, Verdict
from tacit.leaderboards.runs.bootstrap import Bootstrap
from tacit.leaderboards.runs.comparison import Change, Comparison, compare
from tacit.leaderboards.runs.costs import MOSTLY
from tacit.leaderboards.runs.parts import harmed_parts
from tacit.leaderboards.runs.run import SYSTEM, Metric, Run
from tacit.leaderboards.text import listing
from tacit.metrics.spec import MetricSpec

_FEWEST_TERMS = 4
"""With fewer, the intervals would leave no room for values that are not normal."""

_LISTS_LOST = 0.1
"""The share of the baseline's items that may go unmeasured, as lists fail to resolve by chance."""


@dataclass(frozen=True)
class _Test:
    """A check that awaits the number of tests."""

    check: Check
    change: Change
    is_limit: bool = False


def judge(new: Run, old: Run, rules: Rules, problems: Sequence[str] = ()) -> Verdict:
    """Bonferroni's correction makes all the intervals hold together."""
    idle = list(rules.idle([*_metrics(old), *_metrics(new)]))
    comparison = compare(under_system_of(old, new), old)
    steps = [*_steps(comparison, rules), *task_checks(comparison, rules)]
    tests = [x for x in steps if isinstance(x, _Test)]
    if not steps:
        raise TacitError(
            "The gate has no metric to compare. Ignore fewer, or use another baseline."
        )
    terms = sum(1 + (x.change.spec.higher_is_better is None) for x in tests)
    risk = (1 - rules.confidence) / max(_FEWEST_TERMS, terms)
    checks = [_decided(x, risk) if isinstance(x, _Test) else x for x in steps]
    notes = [*problems, *idle, *_differences(new, old), *_unchecked(new, old, rules)]
    if not all(x.change.is_exact or _is_paired(x.change) for x in tests):
        notes.append(
            "Some metrics have no samples, so they are not paired and their intervals are wider. "
            "Run both with --log_samples."
        )
    return Verdict(tuple(checks), tuple(notes), rules.confidence)


def under_system_of(old: Run, new: Run) -> Run:
    """A new system prompt is a change to judge, like new weights, and not another measure."""
    tasks, model = dict(new.tasks), new.model
    for name, task in new.tasks.items():
        if name in old.tasks and SYSTEM in task.differences(old.tasks[name]):
            identity = task.identity | {SYSTEM: old.tasks[name].identity.get(SYSTEM)}
            tasks[name] = task.model_copy(update={"identity": identity})
            model = model.model_copy(update={"fingerprint": ""})
    return new.model_copy(update={"tasks": tasks, "model": model})


def _steps(comparison: Comparison, rules: Rules) -> Iterator[Check | _Test]:
    new, old = comparison.run, comparison.baseline
    now, was, alone = _metrics(new), _metrics(old), Bootstrap(new, 1)
    for name in was | now:
        if matches(name, rules.ignored):
            continue
        task, _, key = name.partition("/")
        before, after = was.get(name), now.get(name)
        declared = (old if before else new).spec(task, key)
        spec, limits = rules.applied(name, declared), rules.limits_of(name, declared)
        is_lacking = before and before.value is None and _value(after) is None
        if (spec.optional and is_lacking) or (spec.read and not after):
            before = None
        named = matches(name, [x for x in rules.required if x != "*"])
        start = partial(Check, name, baseline=_value(before), run=_value(after))
        unlike = _unlike(comparison, task) if before else None

        if not after or not after.is_measured:
            if named or limits or (before and matches(name, rules.required)):
                yield start(UNSETTLED, unlike or "it is missing from the run, or not a number")
            continue
        size = new.tasks[task].documents
        for title, limit in limits.items():
            check = Check(title, PASS, run=after.value, tolerance=limit.tolerance)
            if after.n < MOSTLY * size and not declared.of_part:
                reason = f"the run measured only {after.n} of {size} items"
                yield replace(check, outcome=UNSETTLED, reason=reason)
            else:
                yield _Test(check, Change.from_0(limit, alone.draws(task, key), size), True)
        if not before:
            if named and not limits:
                yield start(UNSETTLED, "the baseline does not have it")
            elif not limits and spec.is_broken(after.value or 0):
                cause = "only a broken model has such a value, and the baseline does not have it"
                yield start(UNSETTLED, f"{cause}. Run {task} on the old model too")
        elif obstacle := unlike or _too_few(comparison, task, key):
            yield start(UNSETTLED, obstacle)
        elif spec.tolerance is not None and (change := comparison.change(key, task)):
            check = start(PASS, tolerance=spec.tolerance, relative=spec.relative)
            yield _Test(check, replace(change, spec=spec))
            yield from _behind_the_mean(comparison, check, spec)


def _behind_the_mean(comparison: Comparison, whole: Check, spec: MetricSpec) -> Iterator[_Test]:
    """What a metric's value may hide."""
    task, _, key = whole.metric.partition("/")
    parts = {name: replace(x, spec=spec) for name, x in comparison.parts(key, task).items()}
    for part, change in (parts | harmed_parts(comparison, task, key, spec)).items():
        before, after = (float(x.values[0]) for x in (change.before, change.after))
        check = replace(whole, tolerance=change.spec.tolerance, relative=change.spec.relative)
        title = f"{whole.metric} ({part})"
        yield _Test(replace(check, metric=title, baseline=before, run=after), change)
    for mark, excess in comparison.neutral_moves(key, task).items():
        yield _Test(replace(whole, metric=f"{whole.metric} ({mark})"), excess)


def _unlike(comparison: Comparison, task: str) -> str | None:
    if not (new := comparison.run.tasks.get(task)):
        return None
    differences = new.differences(old := comparison.baseline.tasks[task])
    if "version" in differences:
        return (
            f"the baseline has version {old.identity.get('version')} of the task, and the run "
            f"version {new.identity.get('version')}. Run both models with one release of Tacit, "
            "and save the baseline again: tacit baseline RUN --out baseline.json"
        )
    return f"the runs differ in {', '.join(differences)}" if differences else None


def _too_few(comparison: Comparison, task: str, key: str) -> str | None:
    after, before = (x.tasks[task].metrics[key] for x in (comparison.run, comparison.baseline))
    if not before.is_measured:
        return "the baseline's value is missing, or not a number"
    both = comparison.measured_in_both(task, key)
    if both < (1 - _LISTS_LOST * comparison.run.spec(task, key).of_lists) * before.n:
        return f"the run measured only {both} of the baseline's {before.n} items"
    if both < MOSTLY * after.n:
        return f"the baseline measured only {both} of the run's {after.n} items"
    return None


def _decided(test: _Test, risk: float) -> Check:
    check, change = test.check, test.change
    if not (harm := change.harm(risk)).is_bounded:
        lack = "too few items for an interval"
        if change.spec.relative and not change.before.values.all():
            lack = "too little in the baseline to lose a share of. List it under ignored"
        elif change.units > 1 and not _is_paired(change):  # Its error is the one reported.
            lack = (
                "no standard error. List it under ignored, in the file that --config names, "
                "unless more items would give it one"
            )
        return replace(check, outcome=UNSETTLED, reason=f"it has {lack}")
    sign = -1 if test.is_limit and change.spec.higher_is_better else 1
    tolerance = sign * (check.tolerance or 0)
    low, high = sorted(sign * end for end in harm.bounds())
    detects = None if test.is_limit else harm.detects(tolerance)
    check = replace(check, worse_by=sign * harm.value, low=low, high=high, detects=detects)
    if (side := harm.side_of(tolerance)) < 0:
        return check if test.is_limit else _unless_misleading(check, change)
    bound = "limit" if test.is_limit else "tolerance"
    if side > 0:
        return replace(check, outcome=REGRESSION, reason=f"it is beyond the {bound}")
    items = harm.items_to_settle(tolerance, change.documents)
    cure = f"about {items:,} items would settle it, not {change.documents:,}" if items else ""
    if not cure and harm.change.titles > harm.change.stderr:
        cure = "the panel's titles differ too much for more items to settle it"
    reason = f"it straddles the {bound}: {cure or 'it is too near for more items to settle it'}"
    return replace(check, outcome=UNSETTLED, reason=reason, items_needed=items)


def _unless_misleading(check: Check, change: Change) -> Check:
    """For a metric that is within its tolerance."""
    was, now = (change.spec.is_broken(x.values[0]) for x in (change.before, change.after))
    if now and not was:
        reason = "only a broken model has such a value, however near the baseline's"
        return Check(check.metric, REGRESSION, reason, check.baseline, check.run)
    if change.spec.is_shift and not (change.is_exact or _is_paired(change)):
        cause = "a broken model has a small shift too, and only the samples tell them apart"
        return replace(check, outcome=UNSETTLED, reason=f"{cause}. Run both with --log_samples")
    return check


def _is_paired(change: Change) -> bool:
    return change.before.paired and change.after.paired


def _metrics(run: Run) -> dict[str, Metric]:
    return {
        f"{name}/{key}": x for name, task in run.tasks.items() for key, x in task.metrics.items()
    }


def _value(metric: Metric | None) -> float | None:
    return metric.value if metric and metric.is_measured else None


def _differences(new: Run, old: Run) -> Iterator[str]:
    if is_tuned := new.model.base == old.model.name:
        yield f"The run is of the baseline's model with {new.model.adapter or 'other weights'}."
    revisions = {new.model.revision, old.model.revision} - {""}
    if is_tuned and new.model.adapter and len(revisions) > 1:
        yield "The base model's revision differs too, so a change may not be the adapter's."
    for what, now, was in (
        ("model", "" if is_tuned else new.model.name, old.model.name),
        ("setting", new.setting.name, old.setting.name),
        ("dtype", new.model.dtype, old.model.dtype),
        ("chat template", new.model.chat_template, old.model.chat_template),
    ):
        if now and was and now != was:
            yield f"The {what} differs: the run has {now}, and the baseline {was}."
    if any(SYSTEM in x.differences(old.tasks.get(name, x)) for name, x in new.tasks.items()):
        yield "The audit's system prompt differs."
    if new.date and (new.date, new.model, new.setting) == (old.date, old.model, old.setting):
        yield "The run is the one that the baseline was made of."


def _unchecked(new: Run, old: Run, rules: Rules) -> Iterator[str]:
    was, lacking, empty, unknown = _metrics(old), [], [], []
    for name, metric in _metrics(new).items():
        spec = new.spec(*name.split("/", 1))
        if matches(name, rules.ignored) or spec.read:
            continue
        if rules.applied(name, spec).tolerance is None:
            unknown += [name] * (not spec.names)
        elif name not in was:
            lacking.append(name)
        elif spec.optional and metric.value is None and was[name].value is None:
            empty.append(name)
    if lacking:
        yield f"Not compared, as the baseline lacks them: {listing(lacking)}."
    if unknown:
        yield f"Not compared, as they have no better side: {listing(unknown)}. Set a tolerance."
    if empty:
        yield f"Not compared, as neither run could measure them: {listing(empty)}."
