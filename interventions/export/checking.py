"""Whether a model that was loaded from an export answers as the setting does."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from torch.overrides import TorchFunctionMode
from transformers import PreTrainedModel

from tacit.common.errors import TacitError
from tacit.interventions.hooks import attached
from tacit.interventions.runtime import require_finite
from tacit.interventions.settings import AnyEdit
from tacit.interventions.sites import layout_of

_EXACT = 0.01
"""The gap that always passes, as a share of the setting's effect."""
_BLIND = 0.5
"""With a wider tolerance, half of the edit could be missing."""
_NUDGE = 1.001
_ROUNDING = 2e-6
"""In nats: about float32's step in a log-probability."""
_PRODUCTS = (functional.linear, functional.layer_norm, functional.conv1d, torch.addmm, torch.bmm)


@dataclass(frozen=True)
class Reference:
    """The setting's log-probabilities, `wanted`, for the `tokens` of one text. `effect` is their
    root mean square distance from the unedited model's, and `noise` is what rounding moves them."""

    tokens: Sequence[int]
    wanted: Tensor
    effect: float
    noise: float

    @classmethod
    def of(
        cls, model: PreTrainedModel, edits: Sequence[AnyEdit], tokens: Sequence[int]
    ) -> "Reference":
        """Edits that are a trifle stronger round differently throughout, which shows the noise."""
        nudged = [replace(edit, alpha=edit.alpha * _NUDGE) for edit in edits]
        wanted, unedited, near = (log_probs(model, tokens, x) for x in (edits, (), nudged))
        require_finite(wanted, unedited)
        noise = max(_distance(near, wanted), _ROUNDING)
        found = cls(tokens, wanted, _distance(unedited, wanted), noise)
        if not found.effect or found.tolerance > _BLIND:
            raise TacitError(
                "This setting moves the model hardly more than rounding does, so an export of it "
                "could not be told from an empty one. Raise alpha, or load the model unquantized."
            )
        return found

    @property
    def tolerance(self) -> float:
        return max(_EXACT, 2 * self.noise / self.effect)

    def gap(self, found: Tensor) -> float:
        """From the setting, as a share of its effect: 0 if exact, and 1 for an empty export."""
        return _distance(found, self.wanted) / self.effect

    def require(self, found: Tensor, what: str, rounding: float = 0) -> float:
        """`rounding` is a gap that was foreseen, and that the card will state."""
        if not (gap := self.gap(found)) <= (allowed := self.tolerance + rounding):
            raise TacitError(
                f"{what} does not score as the setting does: they differ by {gap:.1%} of the "
                f"setting's effect, and {allowed:.1%} is allowed. Nothing was written. "
                "The setting itself still works under hooked_hf."
            )
        return gap


def log_probs(
    model: PreTrainedModel, tokens: Sequence[int], edits: Sequence[AnyEdit] = ()
) -> Tensor:
    """Of each token after the first, by one plain pass in float32."""
    ids = torch.tensor([tokens], device=model.device)
    hooks = [hook for edit in edits for hook in edit.hooks(torch.zeros_like(ids))]
    with attached(layout_of(model), hooks), torch.inference_mode(), _InFloat32():
        logits = model(input_ids=ids, use_cache=False).logits[0, :-1].float()
    return -functional.cross_entropy(logits, ids[0, 1:].to(logits.device), reduction="none").cpu()


class _InFloat32(TorchFunctionMode):
    """Widens 16-bit weights one at a time, as they are used. Rounded activations would move
    log-probabilities about as far as a gentle edit does."""

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        kwargs = kwargs or {}
        if func in _PRODUCTS:
            args, kwargs = map(_widened, args), {name: _widened(x) for name, x in kwargs.items()}
        result = func(*args, **kwargs)
        return result.float() if func is functional.embedding else result


def _widened(value: object) -> object:
    return value.float() if isinstance(value, Tensor) and value.is_floating_point() else value


def _distance(first: Tensor, second: Tensor) -> float:
    return float((first - second).square().mean().sqrt())
