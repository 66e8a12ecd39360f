"""`tacit agreement report`: filled sheets against the key."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import typer

from tacit.common.errors import TacitError
from tacit.common.files import write_atomically, writing
from tacit.common.outputs import require_replaceable
from tacit.harness.commands.agreement_export import KEY
from tacit.leaderboards.text import printable
from tacit.metrics.agreement.key import Key
from tacit.metrics.agreement.ratings import read_ratings
from tacit.metrics.agreement.summary import Agreement, DimensionAgreement, summarize
from tacit.metrics.inference.resampling import Interval

SUMMARY = "agreement.json"

_LEGEND = """\
Kappa is Cohen's, between the annotator and the raters. Between raters it is Fleiss'. Precision and
recall take the raters to be right. These are weighted to stand for all labelled items, with 95%
intervals in brackets. A tag's n is the rated items that the annotator / a rater gave it."""


def report_agreement(folder: Path, sheets: Sequence[Path]) -> None:
    if not (folder / KEY).is_file():
        raise TacitError(f"{folder} has no {KEY}. Name the folder that the export wrote first.")
    if len({sheet.resolve() for sheet in sheets}) < len(sheets):
        raise TacitError("A sheet is named twice, and would agree with itself. Name each once.")
    key, by_stem = Key.read(folder / KEY), len({sheet.stem for sheet in sheets}) == len(sheets)
    found = summarize(key, {x.stem if by_stem else str(x): read_ratings(x, key) for x in sheets})
    require_replaceable(
        out := folder / SUMMARY,
        "a report on this sample",
        lambda path: Agreement.model_validate_json(path.read_bytes()).key == found.key,
    )
    with writing(out):
        write_atomically(out, found.model_dump_json(indent=1).encode())
    for dimension in found.dimensions:
        typer.echo(printable("\n".join(_lines(dimension))) + "\n")
    typer.echo(f"{_LEGEND}\nWrote {out}, which also lists each disagreement.")


def _lines(found: DimensionAgreement) -> Iterator[str]:
    yield (
        f"{found.domain}, {found.dimension}: {found.n} of {found.drawn} rows rated. The lists "
        f"hold {found.listed} different items, of which {found.unlabelled} are unlabelled."
    )
    if found.same_label is None:
        return
    rows = [["tag", "n", "kappa", "precision", "recall", "between raters"]]
    for name, tag in found.tags.items():
        figures = (tag.kappa, tag.precision, tag.recall, tag.between_raters)
        rows.append([name, f"{tag.n_annotator} / {tag.n_raters}", *map(_figure, figures)])
    rows.append(["all", str(found.n), _figure(found.kappa), "", "", _figure(found.between_raters)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = list(map(str.ljust, row, widths))
        yield "  ".join(cells if found.n_shared else cells[:-1]).rstrip()
    yield f"{found.same_label:.0%} of the ratings equal the annotator's label."
    if len(found.raters) > 1:
        each = (f"{name} {_figure(x.kappa)}, n = {x.n}" for name, x in found.raters.items())
        yield f"Kappa by rater: {'; '.join(each)}. Several rated {found.n_shared} of the rows."
    if found.unrated_strata:
        yield (
            "Kappa and recall need ratings of every kind of item. Nobody rated one that the "
            f"annotator calls {' or '.join(found.unrated_strata)}: have more rows filled in."
        )


def _figure(found: Interval) -> str:
    if found["value"] is None:
        return "unmeasured"
    return "{value:.2f} [{low:.2f}, {high:.2f}]".format(**found)
