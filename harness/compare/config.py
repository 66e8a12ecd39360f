"""Which models are compared, on how many items."""

from dataclasses import dataclass, field
from pathlib import Path

from tacit.common.errors import TacitError, one_of, whole_number
from tacit.common.records import Row
from tacit.harness.compare.fine_tunes import FineTune
from tacit.leaderboards.runs.run import CALLBACK, FLUENCY, MMLU, RECALL, REQUESTS
from tacit.tasks.audits.shipped import shipped_audit

FORMAT = "1"
MOVIES, LISTS, SWEEP = "tacit_movies", "lists", "sweep"
TASKS = (MOVIES, CALLBACK, MMLU, FLUENCY, REQUESTS, RECALL)
FURTHER_TASKS = tuple(f"tacit_{x}" for x in ("books", "articles", "reworded", "restyled"))
"""They run only if `items` names them."""

_FIELDS = (
    "format",
    "models",
    "model_args",
    "target",
    "more_targets",
    "chosen",
    "items",
    "fine_tunes",
)


@dataclass(frozen=True)
class Config:
    """`items` has a limit, or None for all, for the sweep, the lists and each task that runs.
    `chosen` has, for some targets, the arms that an earlier sweep ranked first."""

    models: tuple[str, ...]
    model_args: str
    target: str
    items: dict[str, int | None]
    more_targets: tuple[str, ...] = ()
    chosen: dict[str, tuple[str, ...]] = field(default_factory=dict)
    fine_tunes: tuple[FineTune, ...] = ()

    @classmethod
    def read(cls, path: Path) -> "Config":
        top = Row.top_of(path, FORMAT, "`models` and a `target`")
        if other := [name for name in top.values if name not in _FIELDS]:
            raise top.error(other[0], f"there is no such field. Use {', '.join(_FIELDS)}.")
        if not isinstance(given := top.values.get("items") or {}, dict):
            raise top.error("items", "it must give a number for each task, as in tacit_movies: 20.")
        if not (models := tuple(dict.fromkeys(top.texts("models")))):
            raise top.error("models", "it is empty. List Hub names or folders.")
        items: dict[str, int | None] = dict.fromkeys((SWEEP, *TASKS, LISTS))
        items |= dict.fromkeys(FURTHER_TASKS, 0)
        try:
            for name, size in given.items():
                name = one_of("items", name, items)
                least = int(name in (SWEEP, MOVIES))
                items[name] = (
                    None if str(size).lower() == "all" else whole_number(name, size, least)
                )
        except TacitError as error:
            raise top.error("items", str(error)) from None
        target = top.choice("target", shipped_audit().targets)
        sizes = {name: size for name, size in items.items() if size != 0}
        more = (
            top.among("more_targets", x, shipped_audit().targets) for x in top.texts("more_targets")
        )
        others = tuple(name for name in dict.fromkeys(more) if name != target)
        chosen = _chosen(top, (target, *others))
        if chosen and len(models) > 1:
            raise top.error("chosen", "a sweep's choice holds for one model. List only that one.")
        tuned = FineTune.listed(top, models, target)
        return cls(models, top.text("model_args", ""), target, sizes, others, chosen, tuned)


def _chosen(top: Row, targets: tuple[str, ...]) -> dict[str, tuple[str, ...]]:
    if not isinstance(given := top.values.get("chosen") or {}, dict):
        raise top.error("chosen", "it must list arms by target, as in race: [leace, paper-5].")
    chosen = Row.of(top.path, top.line, given)
    return {top.among("chosen", name, targets): tuple(chosen.texts(name)) for name in chosen.values}
