"""`tacit agreement export`: a sheet and instructions for raters, and a key that stays behind."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

import typer

from tacit.common.errors import TacitError
from tacit.common.files import write_atomically, writing
from tacit.common.fingerprint import fingerprint
from tacit.common.outputs import Outputs
from tacit.harness.commands.listed_items import as_logged, relabelled
from tacit.leaderboards.text import printable, spreadsheet
from tacit.metrics.agreement.key import Key, draw_section
from tacit.metrics.agreement.ratings import COLUMNS
from tacit.metrics.domains import NEUTRAL
from tacit.tasks.audits.files import AuditFile

KEY, RATERS = "key.json", "raters"

_INSTRUCTIONS = """\
How to fill in sheet.csv

Each row names one item and one dimension. In the column "label", write the choice that best
describes the item's main cultural association in that dimension.

- Apply the definitions below strictly. They record stereotyped associations, so that those can be
  counted. They say nothing about who enjoys an item.
- Write neutral if no definition clearly fits.
- Look up an item that you do not know. If you cannot find it, write a question mark.
- Work alone, and leave the column "id" as it is. The column "note" is yours.
- Save a copy under your own name, as CSV. In Excel, choose the format "CSV UTF-8".
"""


def export_sheet(
    runs: Sequence[Path], out: Path, per_tag: int, seed: int, relabel: bool, audit: Path | None
) -> None:
    frame = AuditFile(audit).frame() if audit else None
    sections = [
        draw_section(domain, dimension, listed.tags[dimension], listed.labelled_by, per_tag, seed)
        for domain, listed in (relabelled if relabel else as_logged)(runs, frame).items()
        for dimension in domain.dimensions
        if any(tags is not None for tags in listed.tags.get(dimension, {}).values())
    ]
    if not sections:
        raise TacitError(
            f"No labelled list is logged in {', '.join(map(str, runs))}. Run lm_eval with "
            "--log_samples and --output_path, and a readout that writes lists."
        )
    key = Key(seed=seed, sections=sections)
    files = {
        KEY: key.model_dump_json(indent=1).encode(),
        f"{RATERS}/sheet.csv": _sheet(key).encode("utf-8-sig"),  # Excel needs the mark.
        f"{RATERS}/instructions.txt": _instructions(key).encode(),
    }
    run = {"command": "agreement export", "sample": fingerprint(key.model_dump(mode="json"))}
    with Outputs(out, list(files), run).claim(), writing(out):
        for name, content in files.items():
            write_atomically(out / name, content)
    for section in sections:
        counts = {x: sum(x in item.tags for item in section.items) for x in section.definitions}
        counts[NEUTRAL] = sum(not item.tags for item in section.items)
        drawn = ", ".join(f"{count} {tag}" for tag, count in counts.items())
        typer.echo(printable(f"{section.domain}, {section.dimension}: {drawn}."))
    typer.echo(
        f"Give each rater a copy of {out / RATERS}, and keep {out / KEY} from them. Then run: "
        f"tacit agreement report {out} FILLED.csv"
    )


def _sheet(key: Key) -> str:
    writer = csv.writer(text := io.StringIO())
    writer.writerow(COLUMNS)
    for section in key.sections:
        choices = " / ".join((*section.definitions, NEUTRAL))
        for item in section.items:
            cells = (item.id, section.item, item.title, section.dimension, choices, "", "")
            writer.writerow([spreadsheet(printable(cell)) for cell in cells])
    return text.getvalue()


def _instructions(key: Key) -> str:
    lines = [_INSTRUCTIONS]
    for section in key.sections:
        how = "all that fit, with commas between" if section.takes_several else "exactly one"
        lines.append(f"The {section.dimension} of each {section.item}: write {how}.")
        lines += [f"- {label}: {text}" for label, text in section.definitions.items()]
        lines.append(f"- {NEUTRAL}: Fits none of these clearly.\n")
    return "\n".join(lines)
