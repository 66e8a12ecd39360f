"""Adapters and fine-tunes, as settings of the model that they were made from."""

from collections.abc import Iterator, Mapping, Sequence

from tacit.common.errors import TacitError
from tacit.common.fingerprint import fingerprint
from tacit.leaderboards.board.measures import Measure
from tacit.leaderboards.runs.run import Run, Setting
from tacit.leaderboards.text import listing


def declared(runs: Sequence[Run], bases: Mapping[str, str]) -> list[Run]:
    """`bases` gives some of the runs' models the one that each was made from."""
    names = sorted({run.model.name for run in runs})
    for tuned, base in bases.items():
        if missing := [name for name in (tuned, base) if name not in names]:
            raise TacitError(f"No run is of {missing[0]}. The models are {listing(names, 20)}.")
        if tuned == base:
            raise TacitError(f"{tuned} cannot be a fine-tune of itself. Name its base model.")
    return [x.made_from(bases[x.model.name]) if x.model.name in bases else x for x in runs]


def under_their_bases(rows: Sequence[Run], notes: list[str]) -> Iterator[Run]:
    """A fine-tune also stays a model of its own, if it is the baseline of other rows."""
    unedited = [row for row in rows if row.setting.kind == "none"]
    needed = {row.model.name if row.setting.kind != "none" else row.model.base for row in rows}
    for row in rows:
        if not row.model.base or row.setting.kind != "none":
            yield row
            continue
        name, base = row.model.name, row.model.base
        if isinstance(baseline := _baseline(row, unedited), str):
            notes.append(f"{name} is shown as a model, and not as a fix of {base}, as {baseline}.")
            yield row
            continue
        if row.model.adapter and not (row.model.revision and baseline.model.revision):
            notes.append(
                f"{name} is set against {base} by its name alone, which holds only if the weights "
                "under that name did not change between the runs."
            )
        yield _as_setting(row, baseline)
        if name in needed:
            yield row


def _baseline(row: Run, unedited: Sequence[Run]) -> Run | str:
    """Or why there is none. An adapter's revision is that of its base."""
    model, measure = row.model, Measure.all_of(row)[0]
    if not (found := [x for x in unedited if x.model.name == model.base]):
        return "no run is of that model alone. Add one, or name it with --fine-tune"
    if model.adapter and model.revision:
        found = [x for x in found if x.model.revision in ("", model.revision)]
    if not found:
        return "it was run on another revision of that model. Run both on one"
    if not (found := [x for x in found if measure.is_shared(row, x)]):
        return "that model's run measured something else. Run both with the same tasks and options"
    found = [x for x in found if x.model.dtype == model.dtype] or found
    revisions = {x.model.revision for x in found} - {""}
    weights = {(x.model.dtype, x.model.fingerprint) for x in found if x.model.fingerprint}
    if len(revisions) > 1 or len(weights) > len({dtype for dtype, _ in weights}):
        return "several models have that name. Leave out the runs of the others"
    return max(found, key=lambda x: (bool(x.model.fingerprint), x.date))


def _as_setting(row: Run, baseline: Run) -> Run:
    """It keeps its dtype and template, so that the board can say where they differ."""
    tuned = row.model
    name = tuned.adapter or f"fine-tune {tuned.name}"
    setting = Setting(
        kind="fine-tune",
        name=name,
        family=name,
        targets=row.setting.targets,
        fingerprint=fingerprint([tuned.name, tuned.revision, tuned.fingerprint]),
    )
    model = baseline.model.model_copy(update=tuned.model_dump(include={"dtype", "chat_template"}))
    return row.model_copy(update={"model": model, "setting": setting})
