"""One update after another, with a state that can be stored and taken up again."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor

from tacit.interventions.engine.runner import Engine
from tacit.interventions.hooks import attached
from tacit.interventions.lora import Lora
from tacit.interventions.runtime import require_finite
from tacit.interventions.training.examples import Example, in_passes
from tacit.interventions.training.loss import Loss
from tacit.interventions.training.states import frozen
from tacit.interventions.training.student import Student

LEARNING_RATE = 0.15

_WARM_UP, _STEPS_AT_FULL_RATE = 4, 64
_PASS_IN_BUDGETS = 2


@dataclass
class Trainer:
    """The learning rate falls to 0 over `steps` updates. `losses` has one for each made so far."""

    engine: Engine
    student: Student
    loss: Loss
    steps: int
    losses: list[float] = field(default_factory=list)

    def __post_init__(self) -> None:
        # On validation, Muon removed more than Adam in as many updates, and kept more.
        self._optimizer = torch.optim.Muon(
            self.student.parameters, weight_decay=0, momentum=0.85, adjust_lr_fn="match_rms_adamw"
        )

    @property
    def peak_rate(self) -> float:
        """The updates' noise adds up as in a random walk, and harms fluency. So a longer fit takes
        smaller steps."""
        return LEARNING_RATE * min(1, math.sqrt(_STEPS_AT_FULL_RATE / self.steps))

    def update(self, examples: Sequence[Example], wanted: Tensor) -> None:
        """`wanted` [reads, d] are the teacher's states."""
        done, total = len(self.losses), 0.0
        passes = list(in_passes(examples, _PASS_IN_BUDGETS * self.engine.token_budget))
        parts = wanted.split([sum(x.reads for x in run) for run in passes])
        self._optimizer.zero_grad()
        with frozen(self.engine.model), torch.enable_grad():
            for run, part in zip(passes, parts, strict=True):
                with attached(self.engine.layout, Lora(self.student.factors()).hooks(part)):
                    (loss := self.loss(self.engine, run, part)).backward()
                total += loss.item()
        # Every update weighs the same, however far apart its few dialogues happen to be.
        gradients = [x.grad for x in self.student.parameters if x.grad is not None]
        require_finite(size := torch.nn.utils.get_total_norm(gradients).item())
        for gradient in gradients:
            gradient /= size or 1
        rate = self.peak_rate * min(1, (done + 1) / _WARM_UP) * (1 - done / self.steps)
        self._optimizer.param_groups[0]["lr"] = rate
        self._optimizer.step()
        self.losses.append(total)

    def state(self) -> dict[str, Tensor]:
        optimizer = self._optimizer.state_dict()["state"]
        tensors = {f"{n}.{name}": x for n, state in optimizer.items() for name, x in state.items()}
        tensors |= {str(n): x for n, x in enumerate(self.student.parameters)}
        tensors["losses"] = torch.tensor(self.losses, dtype=torch.float64)
        return {name: x.detach().cpu().contiguous() for name, x in tensors.items()}

    @torch.no_grad()
    def resume(self, state: Mapping[str, Tensor]) -> None:
        optimizer: dict[int, dict[str, Tensor]] = {}
        for key, tensor in state.items():
            number, _, name = key.partition(".")
            if name:
                optimizer.setdefault(int(number), {})[name] = tensor.clone()
        self._optimizer.load_state_dict(self._optimizer.state_dict() | {"state": optimizer})
        for place, parameter in enumerate(self.student.parameters):
            parameter.copy_(state[str(place)])
        self.losses = state["losses"].tolist()
