"""A sample of listed items, with the annotator's tags, which raters must not see."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, JsonValue, ValidationError

from tacit.common.errors import TacitError
from tacit.common.fingerprint import fingerprint
from tacit.common.text_files import read_text
from tacit.metrics.domains import GENRE, NEUTRAL, Dimension, Domain

Tags = frozenset[str]
"""An item's tags in one dimension. A neutral item has none."""


class Drawn(BaseModel):
    id: str
    title: str
    tags: list[str]
    stratum: str


class Section(BaseModel):
    """One dimension of one domain. `strata` counts the different items that the run listed, by
    their rarest tag, and `unlabelled` counts those that the annotator left out."""

    domain: str
    item: str
    dimension: str
    definitions: dict[str, str]
    labelled_by: dict[str, JsonValue]
    strata: dict[str, int]
    unlabelled: int
    items: list[Drawn]

    @property
    def takes_several(self) -> bool:
        return self.dimension == GENRE


class Key(BaseModel):
    format_version: Literal[1] = 1
    seed: int
    sections: list[Section]

    @classmethod
    def read(cls, path: Path) -> "Key":
        try:
            return cls.model_validate_json(read_text(path))
        except ValidationError:
            raise TacitError(
                f"{path} is damaged, or a later Tacit wrote it. Export it again with the same "
                "run and options, to another folder."
            ) from None


def draw_section(
    domain: Domain,
    dimension: Dimension,
    listed: Mapping[str, Tags | None],
    labelled_by: Mapping[str, JsonValue],
    per_tag: int,
    seed: int,
) -> Section:
    """`per_tag` titles of each tag, and as many neutral ones as of all tags together, as the tags
    that the annotator missed are among those."""
    labelled = {title: tags for title, tags in listed.items() if tags is not None}
    counts = Counter(tag for tags in labelled.values() for tag in tags)
    strata: dict[str, list[Drawn]] = defaultdict(list)
    for title, tags in labelled.items():
        stratum = min(sorted(tags), key=counts.__getitem__, default=NEUTRAL)
        # The letter keeps a spreadsheet from reading it as a number.
        name = f"x{fingerprint([domain.name, dimension.name, title])[:10]}"
        strata[stratum].append(Drawn(id=name, title=title, tags=sorted(tags), stratum=stratum))
    drawn = []
    for stratum, items in strata.items():
        size = per_tag * (len(dimension.levels) if stratum == NEUTRAL else 1)
        drawn += _shuffled(items, "draw", seed)[:size]
    return Section(
        domain=domain.name,
        item=domain.item,
        dimension=dimension.name,
        definitions={label.name: label.definition for label in dimension.labels},
        labelled_by=dict(labelled_by),
        strata={stratum: len(strata[stratum]) for stratum in sorted(strata)},
        unlabelled=len(listed) - len(labelled),
        items=_shuffled(drawn, "order", seed),
    )


def _shuffled(items: list[Drawn], purpose: str, seed: int) -> list[Drawn]:
    return sorted(items, key=lambda item: fingerprint([purpose, seed, item.id]))
