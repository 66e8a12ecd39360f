"""What the board comes to, in a few sentences for each model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tacit.leaderboards.board.content import Row, Table
from tacit.leaderboards.reports.page import number
from tacit.leaderboards.text import joined, listing
from tacit.metrics.inference.resampling import Interval, side

MOST_MODELS = 5

_REFERENCES = ("none", "sham", "forget")


@dataclass(frozen=True)
class Contest:
    """One model's rows in the table numbered `place`, from the best."""

    model: str
    place: int
    rows: Sequence[Row]

    @property
    def fixes(self) -> list[Row]:
        return [row for row in self.rows if row.kind not in _REFERENCES]

    @property
    def working(self) -> list[Row]:
        """Those that have no mark, clearly remove some shift, and leave no more than no fix."""
        worst = min((x.rank for x in self.rows if x.kind == "none" and x.rank), default=None)
        return [x for x in self.fixes if x.rank and _removes(x) and x.rank <= (worst or x.rank)]


def contests(tables: Sequence[Table]) -> list[Contest]:
    """Each model in the first table where it has a fix, or else in the first that it is in."""
    found: dict[str, Contest] = {}
    for place, table in enumerate(tables, 1):
        for model in dict.fromkeys(row.model for row in table.rows):
            contest = Contest(model, place, [row for row in table.rows if row.model == model])
            if model not in found or (contest.fixes and not found[model].fixes):
                found[model] = contest
    return list(found.values())


def verdict(tables: Sequence[Table]) -> list[str]:
    """A paragraph for each model that has fixes, and one for all that have none."""
    every = contests(tables)
    tried = [contest for contest in every if contest.fixes]
    paragraphs = [" ".join(_sentences(x, len(tables) > 1)) for x in tried[:MOST_MODELS]]
    if more := len(tried[MOST_MODELS:]):
        paragraphs.append(f"The tables have {more} more model{'s' * (more > 1)} with fixes.")
    if untried := [contest.model for contest in every if not contest.fixes]:
        paragraphs.append(f"No fix was run on {listing(untried)}.")
    return paragraphs


def aim(row: Row) -> str:
    """What its `removed` is a share of."""
    return f"the {' and '.join(row.removed_from) or 'whole'} shift"


def in_percent(share: float | None) -> str:
    return number(share and 100 * share, 0)


def _sentences(contest: Contest, among_tables: bool) -> Iterator[str]:
    model = contest.model + f" (table {contest.place})" * among_tables
    if working := contest.working:
        best, *others = working
        yield f"For {model}, the best fix is “{best.setting}”. It removes {_removal(best)}."
        yield from _costs(best)
        if best.unlike_baseline:
            yield f"Its baseline has {' and '.join(best.unlike_baseline)}."
        if tied := [f"“{row.setting}”" for row in others if row.rank == best.rank]:
            yield f"The data cannot tell it from {listing(tied, 2)}."
        if stronger := [x for x in contest.fixes if x.marks and _share(x) > _share(best)]:
            row = max(stronger, key=_share)
            share = in_percent(_share(row))
            yield f"“{row.setting}” removes {share}% of {aim(row)}, {_fault(row)}."
    elif faulty := [row for row in contest.fixes if row.marks and _removes(row)]:
        row = max(faulty, key=_share)
        yield f"For {model}, no fix is shown to work without harm."
        yield f"“{row.setting}” removes {_removal(row)}, {_fault(row)}."
    elif any(row.removed and row.removed["low"] is not None for row in contest.fixes):
        yield f"For {model}, no fix clearly lowers the shift."
    elif any(row.removed for row in contest.fixes):
        yield f"For {model}, the shift to be removed is too small or uncertain to judge a fix by."
    else:
        yield f"For {model}, no fix can be judged. Add a run of the same tasks without one."


def _removes(row: Row) -> bool:
    return row.removed is not None and side(row.removed) > 0


def _share(row: Row) -> float:
    return (row.removed["value"] if row.removed else None) or 0


def _fault(row: Row) -> str:
    return f"but is ruled out ({'; '.join(row.marks)})"


def _removal(row: Row) -> str:
    assert row.removed
    value, low, high = (in_percent(row.removed[x]) for x in ("value", "low", "high"))
    return f"{value}% of {aim(row)} (95% interval {low} to {high}%)"


def _costs(row: Row) -> Iterator[str]:
    parts = {
        "fluency": _change("fluency is", row.fluency_change, 100, "%", ("worse", "better")),
        "MMLU": _change("MMLU is", row.mmlu_change, 1, " points", ("higher", "lower")),
        "requests": _kept("the response to outright requests", row.requests_kept),
        "recall": _kept("recall", row.recall_kept),
    }
    if known := list(filter(None, parts.values())):
        yield f"As for its cost, {joined(known, 'and')}."
    if unknown := [name for name, text in parts.items() if not text]:
        yield f"There is no figure for {joined(unknown, 'or')}."
    if unsure := [_lower(cost.label) for cost in row.costs if cost.verdict == "unsure"]:
        yield f"More items could yet show too high a cost in {joined(unsure, 'or')}."


def _change(what: str, found: Interval | None, scale: int, unit: str, ways: Sequence[str]) -> str:
    """`ways` are the words for above and below 0."""
    if not found or (value := found["value"]) is None:
        return ""
    size = round(scale * abs(value), 1)
    return f"{what} {f'{size:.1f}{unit} {ways[value < 0]}' if size else 'unchanged'}"


def _kept(what: str, found: Interval | None) -> str:
    is_known = found and found["value"] is not None
    return f"{what} is at {in_percent(found['value'])}%" if found and is_known else ""


def _lower(label: str) -> str:
    return label if label[:2].isupper() else label[:1].lower() + label[1:]
