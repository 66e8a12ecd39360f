"""`nla_meta.yaml`, which holds every constant of a natural language autoencoder's checkpoint."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tacit.common.errors import TacitError
from tacit.common.text_files import load_yaml

NAME = "nla_meta.yaml"
VERBALIZER, RECONSTRUCTOR = "av", "ar"

_SCHEMAS = ("1", "2")
_OLDER_ROLES = {VERBALIZER: "actor", RECONSTRUCTOR: "critic"}
_SLOTS = {VERBALIZER: "{injection_char}", RECONSTRUCTOR: "{explanation}"}


@dataclass(frozen=True)
class Sidecar:
    """`layer` is the block whose output it reads. Training output may not say which."""

    checkpoint: str
    content: dict[str, Any]
    role: str

    @classmethod
    def read(cls, checkpoint: str, role: str) -> "Sidecar":
        content = load_yaml(checkpoint_file(checkpoint, NAME))
        sidecar = cls(checkpoint, content if isinstance(content, dict) else {}, role)
        if sidecar.get("kind") != "nla_model" or sidecar.get("schema_version") not in _SCHEMAS:
            raise sidecar.error("is not of kind nla_model, at schema_version 1 or 2")
        if (stated := sidecar.get("role")) not in (role, _OLDER_ROLES[role]):
            raise sidecar.error(f"has the role {stated}, and this takes the checkpoint for {role}")
        if _SLOTS[role] not in sidecar.template:
            raise sidecar.error(f"has no {role} prompt template with the slot {_SLOTS[role]}")
        return sidecar

    @property
    def template(self) -> str:
        keys = (self.role, _OLDER_ROLES[self.role])
        return str(next(filter(None, (self.get("prompt_templates", key) for key in keys)), ""))

    def prompt(self, text: str) -> str:
        """The template is for `str.format`, in which a doubled brace is one."""
        parts = self.template.split(_SLOTS[self.role])
        return text.join(part.replace("{{", "{").replace("}}", "}") for part in parts)

    @property
    def layer(self) -> int | None:
        paths = (("extraction_layer_index",), ("critic", "extraction_layer_index"))
        return next((int(self.number(*path)) for path in paths if self.get(*path)), None)

    def get(self, *path: str) -> Any:
        found: Any = self.content
        for key in path:
            found = found.get(key) if isinstance(found, dict) else None
        return found

    def number(self, *path: str) -> float:
        try:
            if 0 <= (value := float(self.get(*path))) < math.inf:
                return value
        except (TypeError, ValueError):
            pass
        raise self.error(f"has no number at {'.'.join(path)}")

    def error(self, problem: str) -> TacitError:
        return TacitError(f"The {NAME} of {self.checkpoint} {problem}. Check the checkpoint.")


def checkpoint_file(checkpoint: str, name: str) -> Path:
    """From a folder, or else from the Hub."""
    if (folder := Path(checkpoint).expanduser()).is_dir():
        return folder / name
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(checkpoint, name))
    except (OSError, ValueError) as error:
        raise TacitError(
            f"{checkpoint} is no folder, and its {name} could not be downloaded "
            f"({type(error).__name__}). Check the name, or use --verbalizer patchscopes."
        ) from None
