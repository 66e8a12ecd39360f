"""Which edits each format holds exactly, and what to offer in place of the others."""

from dataclasses import dataclass
from typing import NoReturn

from tacit.common.errors import TacitError
from tacit.interventions.edits import Edit
from tacit.interventions.settings import AnyEdit

PEFT, MERGED, GGUF = FORMATS = ("peft", "merged", "gguf")
DISTILL = (
    "The nearest edit that can be exported is a distilled one: `tacit fit --intervention distill`."
)


@dataclass(frozen=True)
class Form:
    """What decides whether a format can hold an edit. A recipe knows it before any model loads."""

    kind: str
    site: str
    positions: str = "all"
    is_centred: bool = False

    @classmethod
    def of(cls, edit: AnyEdit) -> "Form":
        is_centred = isinstance(edit, Edit) and bool(edit.centres)
        return cls(edit.kind, edit.site, edit.positions, is_centred)

    def require_held_by(self, format: str) -> None:
        if self.kind == "sae":
            refuse("Clamping an autoencoder's features is not linear, so no weights hold it.")
        if self.kind == "steer":
            self._require_control_vector(format)
        elif self.is_centred:
            refuse("A centred edit adds a bias, and vLLM and llama.cpp take none in an adapter.")
        elif self.kind != "lora" and self.site != "mlp_in":
            refuse(
                f"An ablation at {self.site} also edits the skip connection, which has no weights."
            )
        if self.positions != "all":
            refuse(
                f"No format tells a prompt from a response, as positions={self.positions} does.",
                "The nearest edit that can be exported has positions=all."
                if self.kind == "steer"
                else DISTILL,
            )

    def _require_control_vector(self, format: str) -> None:
        if self.site != "resid_post":
            refuse(
                f"A control vector is added after a block, and this steer is at {self.site}.",
                "The nearest edit that can be exported has site=resid_post, with --format gguf.",
            )
        if format != GGUF:
            refuse(
                f"A steer adds a bias, which --format {format} cannot hold.",
                "Export it as a control vector for llama.cpp, with --format gguf.",
            )


def refuse(why: str, nearest: str = DISTILL) -> NoReturn:
    raise TacitError(f"This setting cannot be exported exactly. {why} {nearest}")
