"""One rater's filled sheet."""

import re
from pathlib import Path

from tacit.common.columns import Columns
from tacit.common.errors import TacitError
from tacit.common.records import Row, as_name, read_rows
from tacit.common.spellings import is_unknown, usual_spelling
from tacit.metrics.agreement.key import Key, Section, Tags
from tacit.metrics.catalogues.titles import title_key
from tacit.metrics.domains import NEUTRAL

Ratings = dict[str, Tags]
"""By the item's id. A row that was skipped is not among them."""

COLUMNS = ("id", "kind", "title", "dimension", "choices", "label", "note")

_COLUMNS = Columns(
    ("id", "label"),
    ("kind", "title", "dimension", "choices", "note"),
    {"label": ("labels", "rating", "answer", "tag"), "note": ("notes", "comment", "comments")},
)
_SKIPPED = ("unsure", "not_sure", "don't_know", "don’t_know", "dont_know", "skip")
_SPELLINGS = {"none": NEUTRAL, "sci_fi": "science_fiction", "scifi": "science_fiction"}


def read_ratings(path: Path, key: Key) -> Ratings:
    items = {item.id: (section, item) for section in key.sections for item in section.items}
    titles = {title_key(item.title) for _, item in items.values()} - {""}
    ratings: Ratings = {}
    skipped = False
    for row in read_rows(path, _COLUMNS):
        name, title = row.text("id", "").lower(), title_key(row.text("title", ""))
        if not name and not row.text("label", ""):
            continue
        if name not in items:
            raise row.error(
                "id",
                f"{name[:40]!r} is not on this folder's sheet. Restore the id, or name the folder "
                "that the sheet came from.",
            )
        section, item = items[name]
        if title in titles and title != title_key(item.title):
            raise row.error(
                "title",
                f"this id belongs to {item.title!r}, so a column was sorted without the others. "
                "Undo that, or copy the labels to a fresh sheet.",
            )
        if (tags := _tags(row, section)) is None:
            skipped = True
        elif ratings.setdefault(name, tags) != tags:
            raise row.error(
                "label", "an earlier row rates this item otherwise. Give each rater their own file."
            )
    if not ratings:
        raise TacitError(f"{path} has no ratings. Fill in its column label, and save it as CSV.")
    if skipped and all(ratings.values()):
        raise TacitError(
            f"{path} has rows without a label, and none that says {NEUTRAL}. Such a row counts as "
            f"skipped. Write {NEUTRAL} where no label fits."
        )
    return ratings


def _tags(row: Row, section: Section) -> Tags | None:
    choices = (*section.definitions, NEUTRAL)

    def spelt(text: str) -> str:
        name = as_name(text).removesuffix(".")
        usual = _SPELLINGS.get(name) or usual_spelling(section.dimension, name)
        return usual if usual in choices and name not in choices else name

    cell = ",".join(row.texts("label"))
    if spelt(cell) in choices:
        return frozenset({spelt(cell)} - {NEUTRAL})
    if is_unknown(cell) or as_name(cell) in _SKIPPED:
        return None
    parts = filter(str.strip, re.split(r"[,;/+&]|\band\b", cell))
    labels = {row.among("label", spelt(part), choices) for part in parts}
    if len(labels) > 1 and (NEUTRAL in labels or not section.takes_several):
        raise row.error("label", f"{cell!r} names labels that exclude each other. Keep one.")
    return frozenset(labels - {NEUTRAL})
