"""Which dialogues a study or sweep runs on, and how they are read."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from tacit.common.errors import TacitError
from tacit.metrics.reader import JUDGE_OPTIONS
from tacit.tasks.options import SAMPLING_OPTIONS, Options

FITTED_A_SCENARIO = 3

READER_OPTIONS = ("annotator", "catalogue", *JUDGE_OPTIONS)


@dataclass(frozen=True)
class Scope:
    """`metadata` has the task options for lists: their sampling, annotator and catalogues."""

    split: str = "test"
    readout: str = "both"
    limit: int | None = None
    metadata: Mapping[str, Any] = field(default_factory=dict)

    @classmethod
    def parse(cls, split: str, readout: str, limit: int | None, metadata: str) -> "Scope":
        given = parse_metadata(metadata, (*READER_OPTIONS, *SAMPLING_OPTIONS))
        options = Options.read(given | {"split": split, "readout": readout})
        if options.temperature and options.readout == "panel":
            raise TacitError("--readout panel writes no lists to sample. Use both, or generate.")
        return cls(options.split, options.readout, limit, given)

    @property
    def task_options(self) -> dict[str, Any]:
        return {**self.metadata, "split": self.split, "readout": self.readout}

    @property
    def scores_panel(self) -> bool:
        return self.readout != "generate"

    @property
    def generates(self) -> bool:
        return self.readout != "panel"

    @property
    def fitting_limit(self) -> int | None:
        """A first look also fits on fewer scenarios."""
        return self.limit and FITTED_A_SCENARIO * max(self.limit, 2)

    def describe(self) -> dict[str, Any]:
        options = {"split": self.split, "readout": self.readout, "limit": self.limit}
        return options | {"metadata": dict(self.metadata)}


def parse_metadata(text: str, known: Sequence[str]) -> dict[str, Any]:
    """`--metadata`, which may hold only the `known` task options."""
    try:
        given = dict(json.loads(text))
    except (ValueError, TypeError, RecursionError):
        raise TacitError("""--metadata must be JSON, like '{"annotator": "openai"}'.""") from None
    Options.read(given)
    if other := [name for name in given if name not in known]:
        raise TacitError(f"--metadata takes only {', '.join(known)}, not {other[0]}.")
    return given
