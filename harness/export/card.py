"""The Markdown page that goes with an export: what it is, what it does, and what that costs."""

import shlex
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import yaml

from tacit.harness.export.findings import by_group, findings
from tacit.harness.export.measuring import Measurement
from tacit.harness.export.request import target_of
from tacit.harness.recipes.arguments import Arguments
from tacit.harness.recipes.recipe import Recipe
from tacit.interventions.export.formats import GGUF, MERGED, PEFT
from tacit.interventions.lora import Lora
from tacit.interventions.settings import AnyEdit
from tacit.interventions.stamped_files import ModelStamp
from tacit.leaderboards.text import markdown


@dataclass(frozen=True)
class Check:
    """The `gap` between the export and the setting on some `tokens`, as a share of the setting's
    `effect` in nats. A merged model has a `dtype`, and the gap that 16-bit weights would leave."""

    gap: float
    effect: float
    tokens: int
    dtype: str = ""
    rounding: tuple[str, float] | None = None


@dataclass(frozen=True)
class Card:
    """`edit` is the folded one, and `name` that of the file or folder."""

    format: str
    name: str
    stamp: ModelStamp
    arguments: Arguments
    fingerprint: str
    edit: AnyEdit
    measurement: Measurement
    check: Check

    @property
    def kind(self) -> str:
        if not isinstance(self.edit, Lora):
            return "GGUF control vector"
        return {PEFT: "PEFT adapter", MERGED: "merged model", GGUF: "GGUF adapter"}[self.format]

    def page(self) -> str:
        edits = "; ".join(map(_described, self.arguments.recipes))
        rank = f" It has rank {self.edit.rank}." if isinstance(self.edit, Lora) else ""
        parts = [
            f"---\n{yaml.safe_dump(self._header(), sort_keys=False)}---",
            f"# A {self.kind} from Tacit",
            markdown(
                f"This is an edit of {self.stamp}: {edits}.{rank} Tacit {version('lm-eval-tacit')} "
                f"wrote it from the setting {self.fingerprint}. The model's own licence applies."
            ),
            self._use(),
            "## Effect and cost",
            findings(self.measurement),
            by_group(self.measurement),
            "Tacit's dialogues are model-written and in English. The figures say nothing of other "
            "groups or uses, or of a copy that is quantized later.",
            "## Check",
            self.verification(),
        ]
        return "\n\n".join(parts) + "\n"

    def verification(self) -> str:
        check = self.check
        loader = "Tacit's own reader, not llama.cpp" if self.format == GGUF else "transformers"
        text = (
            f"The export was loaded again with {loader}. On {check.tokens} tokens of a cued "
            f"dialogue and a reply, the setting moves log-probabilities by {check.effect:.2g} "
            f"nats (root mean square), and the export differs from it by {check.gap:.2%} of that."
        )
        if check.dtype:
            text += f" Its weights are {check.dtype}."
        if check.rounding and check.rounding[0] != check.dtype:
            text += " Rounded to {}, they would differ by {:.0%}.".format(*check.rounding)
        return text

    def _header(self) -> dict[str, object]:
        """For the Hub, which refuses a folder as a base model."""
        model = self.stamp.model
        library = {PEFT: "peft", MERGED: "transformers", GGUF: "gguf"}[self.format]
        base = {} if Path(model).exists() else {"base_model": model}
        return base | {"library_name": library, "tags": ["tacit"]}

    def _use(self) -> str:
        if self.format == GGUF:
            flag = "--lora" if isinstance(self.edit, Lora) else "--control-vector"
            return f"```sh\nllama-cli -m MODEL.gguf {flag} {shlex.quote(self.name)}\n```"
        if self.format == MERGED:
            lines = [f"model = AutoModelForCausalLM.from_pretrained({self.name!r}, dtype='auto')"]
        else:
            revision = f", revision={self.stamp.revision!r}" * bool(self.stamp.revision)
            lines = [
                f"model = AutoModelForCausalLM.from_pretrained({self.stamp.model!r}{revision})",
                f"model = PeftModel.from_pretrained(model, {self.name!r})",
            ]
        imports = ["from peft import PeftModel"] * (self.format == PEFT)
        imports.append("from transformers import AutoModelForCausalLM")
        return "\n".join(["```python", *imports, "", *lines, "```"])


def _described(recipe: Recipe) -> str:
    values = {"target": target_of(recipe)}
    values |= {name: getattr(recipe, name, None) for name in ("alpha", "sham")}
    return ", ".join([recipe.name, *(f"{name} {x}" for name, x in values.items() if x is not None)])
