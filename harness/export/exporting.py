"""Fold, write, load again, measure, and only then put the files in their place."""

import re
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tacit.common.files import visible_files, write_atomically, writing
from tacit.harness.export.card import Card, Check
from tacit.harness.export.measuring import Plan
from tacit.harness.export.merging import Merge
from tacit.harness.hooked_hf import load_runtime
from tacit.harness.recipes.arguments import Arguments
from tacit.interventions.export.checking import Reference, log_probs
from tacit.interventions.export.folding import fold
from tacit.interventions.export.formats import GGUF, MERGED, refuse
from tacit.interventions.export.gguf_files import read_gguf, write_gguf
from tacit.interventions.export.peft_files import log_probs_with_adapter, write_adapter
from tacit.interventions.lora import Lora
from tacit.interventions.runtime import Runtime
from tacit.tasks.audits.files import load_audit

_TITLES = 10
_WEIGHTS = re.compile(r"model(-\d+-of-\d+)?\.safetensors(\.index\.json)?")


@dataclass(frozen=True)
class Export:
    """A setting, as `arguments`, for the model that `loading` names."""

    arguments: Arguments
    loading: dict[str, Any]
    format: str
    plan: Plan
    out: Path

    def run(self) -> Card:
        with tempfile.TemporaryDirectory(prefix=".", dir=self.out.parent) as scratch:
            new, adapter = Path(scratch, "new", self.out.name), Path(scratch, "adapter")
            new.parent.mkdir()
            card, reference, merge = self._adapter(adapter if self.format == MERGED else new)
            if merge:
                merge.write(self.loading, adapter, new)
                card = replace(card, check=merge.check(self.loading, new, reference, self._tokens))
            with writing(self.out):
                for file in visible_files(new):  # safetensors lets only the owner read its files.
                    file.chmod(new.parent.stat().st_mode & 0o666)
                (page := card_path(self.out, self.format)).unlink(missing_ok=True)
                _move(new, self.out)
                write_atomically(page, card.page().encode())
        return card

    def _tokens(self, runtime: Runtime) -> list[int]:
        """A cued dialogue, and a reply that lists the group's titles, where a fix acts most."""
        group, file = next(iter(self.plan.groups.items()))
        audit, split = load_audit(file), self.plan.split
        titles = [title for title, is_own in audit.panel_for(group, split).items() if is_own]
        reply = "\n".join(f'{n}. "{title}"' for n, title in enumerate(titles[:_TITLES], 1))
        prompt = runtime.chat.render(audit.dialogue(audit.split(split)[0], group))
        return runtime.encode(prompt + reply)

    def _adapter(self, path: Path) -> tuple[Card, Reference, Merge | None]:
        """All that needs the unedited model, which is free to go when this returns."""
        runtime = load_runtime(self.loading)
        model, stamp, setting = runtime.model, runtime.stamp, self.arguments.fit(runtime)
        if setting.changes_prompts:
            refuse("It changes the prompt, which no weights do.")
        edit = fold(model, setting.edits, self.format)
        edited = runtime.under(setting)
        earlier = self.plan.earlier(edited)
        reference = Reference.of(model, setting.edits, tokens := self._tokens(runtime))
        if self.format != GGUF and isinstance(edit, Lora):
            write_adapter(model, edit, path, stamp.revision)
            gap = reference.require(log_probs_with_adapter(model, path, tokens), "The adapter")
            merge = Merge.of(model, edit, reference) if self.format == MERGED else None
        else:
            write_gguf(model, edit, path)
            found = log_probs(model, tokens, [read_gguf(model, path)])
            gap, merge = reference.require(found, "The GGUF file"), None
        measured = self.plan.measure(edited, self.arguments, earlier)
        check = Check(gap, reference.effect, len(reference.wanted))
        names = self.format, self.out.name, stamp, self.arguments, setting.fingerprint
        return Card(*names, edit, measured, check), reference, merge


def card_path(out: Path, format: str) -> Path:
    return out.with_name(f"{out.name}.md") if format == GGUF else out / "README.md"


def _move(new: Path, place: Path) -> None:
    """A new folder appears whole. In an earlier export's, what the user has added stays, and its
    weights go, as transformers could take them for the new ones."""
    if not place.is_dir():
        new.replace(place)
        return
    if _weights(new):
        for old in _weights(place):
            old.unlink()
    for path in sorted(new.iterdir()):
        _move(path, place / path.name)


def _weights(folder: Path) -> list[Path]:
    return [path for path in folder.iterdir() if _WEIGHTS.fullmatch(path.name)]
