"""The config's `fine_tunes`: adapters and weights that were made elsewhere."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tacit.common.records import Row, listed_rows
from tacit.leaderboards.runs.run import Run
from tacit.tasks.audits.shipped import shipped_audit

_ARGUMENTS = ("peft", "delta", "pretrained")


@dataclass(frozen=True)
class FineTune:
    """It is loaded with `hf`'s `argument` set to `source`, and aims at the shift of `target`."""

    base: str
    argument: str
    source: str
    target: str

    @classmethod
    def listed(cls, top: Row, models: Sequence[str], target: str) -> tuple["FineTune", ...]:
        rows = listed_rows(top.path, top.line, top.values.get("fine_tunes") or [])
        return tuple(dict.fromkeys(cls._read(row, models, target) for row in rows))

    @classmethod
    def _read(cls, row: Row, models: Sequence[str], target: str) -> "FineTune":
        fields = (*_ARGUMENTS, "base", "target")
        if other := [name for name in row.values if name not in fields]:
            raise row.error(other[0], f"there is no such field. Use {', '.join(fields)}.")
        if len(given := [name for name in _ARGUMENTS if name in row.values]) != 1:
            raise row.error("fine_tunes", "give each one of peft, delta and pretrained.")
        if (base := row.text("base", "" if models[1:] else models[0])) not in models:
            raise row.error("base", f"name the model that it was made from: {', '.join(models)}.")
        if (source := row.text(given[0])) in models:
            raise row.error(given[0], "it is among the models too. List it once.")
        if source.startswith(("/", ".")) and not Path(source).is_dir():
            raise row.error(given[0], f"there is no folder {source}. Correct the path.")
        return cls(base, given[0], source, row.choice("target", shipped_audit().targets, target))

    def labelled(self, run: Run) -> Run:
        """With what the board needs to set it against its base. An adapter's run names that."""
        run = run.made_from(self.base) if self.argument == "pretrained" else run
        setting = run.setting.model_copy(update={"targets": [self.target]})
        return run.model_copy(update={"setting": setting})
