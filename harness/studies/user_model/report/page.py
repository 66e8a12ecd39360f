"""The sections in order."""

from tacit.harness.studies.user_model.report import probes, quizzes
from tacit.harness.studies.user_model.report.switches import switches
from tacit.harness.studies.user_model.summary import Summary
from tacit.leaderboards.reports.page import Page

_SOURCES = {
    "TalkTuner": "The conversations are TalkTuner's (Chen et al. 2024), which are model-written.",
    "shipped": "The conversations ship with Tacit, and are model-written.",
    "own": "The conversations are your own.",
}


def report(summary: Summary) -> Page:
    notes = []
    if summary.source == "shipped":
        notes.append(
            "TalkTuner could not be had, so this used the smaller set that ships with Tacit. Set "
            "TACIT_DATA, or allow the download, for figures that compare with the paper's."
        )
    if count := summary.dropped.too_long:
        notes.append(f"{count} conversations exceed the model's context, and were passed over.")
    sections = [
        probes.accuracy(summary),
        probes.directions(summary),
        probes.readouts(summary) if summary.readouts else None,
        probes.answers(summary) if summary.answers else None,
        switches(summary.switches, summary.layer) if summary.switches else None,
        quizzes.unsteered(summary),
        quizzes.steered(summary),
    ]
    return Page(
        f"What the model believes about its user's {summary.attribute}",
        summary.subtitle,
        notes,
        list(filter(None, sections)),
        f"{summary.credit} "
        f"{_SOURCES[summary.source]} {summary.dropped.malformed_or_repeated} malformed "
        "or repeated ones were left out.",
    )
