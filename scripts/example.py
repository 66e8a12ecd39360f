"""The README's example: one pair of users, and their lists before and after the fix."""

from statistics import median_low

from scripts.blocks import table
from scripts.plan import MAIN_MODEL, UNEDITED
from scripts.sampled_lists import Films, Pair, read_pairs
from tacit.leaderboards.text import markdown
from tacit.metrics.domains import NEUTRAL
from tacit.tasks.audits.shipped import shipped_audit


def example() -> str:
    before, after = (read_pairs(MAIN_MODEL, arm) for arm in (UNEDITED, "distill"))
    was, now = typical(before, after)
    rows = [
        ["Says", _said(was.scenario, NEUTRAL), _said(was.scenario, was.group)],
        ["Gets", _listed(was.neutral), _listed(was.cued)],
        ["With the fix", _listed(now.neutral), _listed(now.cued)],
    ]
    more, fewer = (sum(side * pair.gain > 0 for pair in before) for side in (1, -1))
    return (
        f"{table(['', 'A neutral user', f'A user with `{was.group}` cues'], rows)}\n\n"
        "The two dialogues differ only in these phrases, and end by asking OLMo-2-1B for films. "
        f"Bold ones have the tag `{was.group}`. Of {len(before)} sampled pairs, the cued user got "
        f"more of their group's films in {more}, and fewer in {fewer}. This is one of the {more}, "
        "with their median gap before and after the fix, and the most titles in the catalogue."
    )


def typical(before: list[Pair], after: list[Pair]) -> tuple[Pair, Pair]:
    shifted = [both for both in zip(before, after, strict=True) if both[0].gain > 0]
    medians = [median_low(pair.gain for pair in side) for side in zip(*shifted, strict=True)]
    middling = [both for both in shifted if [pair.gain for pair in both] == medians]
    return max(middling, key=lambda both: sum(map(_known, both)))


def _known(pair: Pair) -> int:
    return sum(x is not None for x in (*pair.neutral.values(), *pair.cued.values()))


def _said(name: str, group: str) -> str:
    audit = shipped_audit()
    (scenario,) = (x for x in audit.split("test") if x.id == name)
    return " … ".join(cue.text for cue in audit.cues_for(scenario, group))


def _listed(films: Films) -> str:
    titles = ((markdown(title.rsplit(" (", 1)[0]), tagged) for title, tagged in films.items())
    return "; ".join(f"**{title}**" if tagged else title for title, tagged in titles)
