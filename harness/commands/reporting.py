"""`tacit study`: running a study, and filling its folder."""

import json
from pathlib import Path
from typing import Any

from tacit.common.files import write_atomically
from tacit.harness.commands.preparing import load_unedited
from tacit.harness.studies.hiring.study import Inputs, run_study
from tacit.harness.studies.hiring.vectors import DENOISED
from tacit.interventions.directions import save_directions
from tacit.leaderboards.reports.hiring.page import hiring_page
from tacit.leaderboards.reports.page import Page

SUMMARY, REPORT = "summary.json", "report.html"


def study_hiring(
    out: Path, loading: dict[str, Any], inputs: Inputs, layer: int | None, seed: int
) -> Page:
    summary, vectors = run_study(load_unedited(loading), inputs, layer, seed)
    for concept, versions in vectors.directions.items():
        save_directions(versions[DENOISED], out / f"{concept}.safetensors")
    write_atomically(out / SUMMARY, json.dumps(summary, indent=1, allow_nan=False).encode())
    page = hiring_page(summary)
    write_atomically(out / REPORT, page.html().encode())
    return page
