"""A model's blocks, and the sites inside them. `sites.layout_of` finds them."""

import re
from dataclasses import dataclass

from torch import nn
from transformers import PreTrainedModel

from tacit.common.errors import TacitError, one_of

SITES = ("mlp_in", "resid_mid", "resid_post")
BRIDGED = "tacit_bridged"
"""The attribute that marks a model which TransformerLens has bridged."""


@dataclass(frozen=True)
class MLPBranch:
    """The modules of one block that make up its MLP branch.

    `readers` are handed the residual stream. Where attention and the MLP share a norm, that is
    `shared_norm`, and the one reader is handed its output. `outputs` has the modules that give
    the sites which only autoencoders name: `mlp`, and `mlp_out`, which is added to the stream.
    """

    readers: tuple[nn.Module, ...]
    mlp: nn.Module
    outputs: dict[str, nn.Module]
    is_parallel: bool
    """Whether it reads the block's input, as attention does."""
    shared_norm: nn.Module | None = None


@dataclass(frozen=True)
class Layout:
    """The modules of one model that hooks attach to."""

    decoder: nn.Module
    blocks: tuple[nn.Module, ...]
    branches: tuple[MLPBranch, ...]
    sites: tuple[str, ...]
    width: int
    final_norm: nn.Module
    skippable: bool = False
    """Whether blocks hand on nothing but the stream, so that they can be left out."""

    def source_of(self, site: str, layer: int) -> nn.Module | None:
        """The module whose output a site is. None for those that are the MLP branch's input."""
        if site == "resid_post":
            return self.blocks[layer]
        return self.branches[layer].outputs.get(site)

    def require(self, site: str, layers: tuple[int, ...] = ()) -> None:
        is_output = self.branches and all(site in branch.outputs for branch in self.branches)
        if site not in self.sites and not is_output:
            raise TacitError(
                f"This model has no {site}, as its blocks run their parts in parallel or in "
                f"another order. Use site={' or '.join(self.sites)}."
            )
        if missing := [layer for layer in layers if not 0 <= layer < len(self.blocks)]:
            raise TacitError(
                f"This model has no layer {missing[0]}. "
                f"Choose layers from 0 to {len(self.blocks) - 1}."
            )


def is_bridged(model: PreTrainedModel) -> bool:
    return BRIDGED in vars(without_adapter(model))


def without_adapter(model: PreTrainedModel) -> PreTrainedModel:
    return model.get_base_model() if hasattr(model, "get_base_model") else model


def parse_site(name: object) -> tuple[str, int | None]:
    """A site from our name or TransformerLens's, with the layer if the name has one."""
    layer, site = re.fullmatch(r"(?:blocks\.(\d+)\.)?(?:hook_)?(.*)", str(name)).groups()  # type: ignore[union-attr]
    site = "mlp_in" if site == "ln2.hook_in" else site
    return one_of("site", site, SITES), None if layer is None else int(layer)
