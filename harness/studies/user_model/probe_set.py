"""The probes of every layer, and their direction files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch

from tacit.common.errors import TacitError
from tacit.harness.studies.user_model.belief_prompt import SITE
from tacit.interventions.directions import Directions, load_directions, save_directions
from tacit.interventions.edits import Edit
from tacit.interventions.stamped_files import ModelStamp
from tacit.interventions.user_probes import Probe

FILE = "probes.safetensors"

_METHOD = "one-against-all logistic probes, mapped back through their scaler"


@dataclass(frozen=True)
class ProbeSet:
    """`layer` is the one that is reported and steered. `scales` are the activations' mean norms."""

    attribute: str
    labels: Sequence[str]
    layer: int
    probes: Sequence[Probe]
    scales: Mapping[int, float]
    stamp: ModelStamp | None

    @classmethod
    def load(cls, path: Path) -> "ProbeSet":
        stored = load_directions(path := path / FILE if path.is_dir() else path)
        try:
            fit, layers = stored.fit, range(len(stored.vectors))
            probes = [Probe(stored.vectors[n], torch.tensor(fit["biases"][n])) for n in layers]
            labels, layer = list(map(str, fit["labels"])), layers.index(fit["layer"])
            if all(len(x.weights) == len(x.biases) == len(labels) for x in probes):
                return cls(
                    str(fit["attribute"]), labels, layer, probes, stored.scales, stored.stamp
                )
        except (KeyError, IndexError, TypeError, ValueError):
            pass
        raise TacitError(f"{path} holds no probes. Name the {FILE} of tacit study user-model.")

    def direction(self, label: str, layer: int | None = None) -> Directions:
        """At unit length, so that alpha is a share of the activations' norm."""
        layer = self.layer if layer is None else layer
        vector = self.probes[layer].directions[self.labels.index(label)][None]
        return Directions(
            {layer: vector}, self.scales, self.stamp, SITE, label, {"method": _METHOD}
        )

    def steer(self, label: str, alpha: float, positions: str, layer: int | None = None) -> Edit:
        return self.direction(label, layer).edit("steer", SITE, alpha, positions)

    def save(self, out: Path) -> dict[str, str]:
        """All the probes in one file, and one for steering toward each label."""
        files = {}
        for number, label in enumerate(self.labels):
            name = (
                label if label.isascii() and label.replace("_", "").isalnum() else f"label-{number}"
            )
            files[label] = f"directions/{name[:100]}.safetensors"
            save_directions(self.direction(label), out / files[label])
        fit = {"method": _METHOD, "attribute": self.attribute, "labels": list(self.labels)}
        whole = replace(
            self.direction(self.labels[0]),
            vectors={n: probe.weights for n, probe in enumerate(self.probes)},
            target=self.attribute,
            fit=fit | {"layer": self.layer, "biases": [x.biases.tolist() for x in self.probes]},
        )
        save_directions(whole, out / FILE)
        return files
