"""What every study is: options in, a summary out, and a page drawn from that summary."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

from tacit.common.outputs import Description
from tacit.harness.studies.summary import StudySummary, header
from tacit.interventions.runtime import Runtime
from tacit.leaderboards.reports.page import Page


class StudyOptions(Protocol):
    """They are read and checked before a model is loaded, so that bad input fails at once."""

    def describe(self) -> Description:
        """All that tells one run from another, with a hash for each input file."""


Options = TypeVar("Options", bound=StudyOptions)
Summary = TypeVar("Summary", bound=StudySummary)


@dataclass(frozen=True)
class Study(Generic[Options, Summary]):
    """`run` may save the named `files` in the folder that it is given. A change to the stimuli or
    the scoring raises the `version`."""

    name: str
    version: int
    summary: type[Summary]
    run: Callable[[Runtime, Options, Path], Summary]
    report: Callable[[Summary], Page]
    files: Sequence[str] = ()

    def header(self, runtime: Runtime) -> dict[str, Any]:
        return header(self.name, self.version, runtime)
