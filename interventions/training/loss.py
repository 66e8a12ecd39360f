"""How far the edited model's predictions are from the teacher's."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from accelerate.utils import align_module_device
from torch import Tensor

from tacit.interventions.engine.runner import Engine
from tacit.interventions.training.examples import Example
from tacit.interventions.training.states import read_states

_ROWS_AT_ONCE = 8192


@dataclass(frozen=True)
class Loss:
    """Every example pays the squared error of the centred logits, as KL hardly sees the unlikely
    titles that cues promote. That error is a quadratic form in the states, whose matrix is `gram`
    [d, d]. What is held still pays the KL divergence from the teacher as well.
    """

    gram: Tensor

    @classmethod
    @torch.no_grad()
    def of(cls, engine: Engine, example: Example) -> "Loss":
        """The `example` shows by how much the model scales its logits after the output layer."""
        head = engine.model.get_output_embeddings()
        with align_module_device(head):
            slabs = head.weight.split(_ROWS_AT_ONCE)
            mean = torch.stack([x.float().sum(0) for x in slabs]).sum(0) / len(head.weight)
            gram = sum(rows.T @ rows for rows in (x.float() - mean for x in slabs))
        states, logits = read_states(engine, example.branches(example.twin), lambda found: found)
        gram = torch.as_tensor(gram).to(states.device)
        return cls(gram * logits.var(-1).sum().item() / (states @ gram * states).sum())

    def __call__(self, engine: Engine, examples: Sequence[Example], wanted: Tensor) -> Tensor:
        """Runs the examples' prompts. `wanted` [reads, d] are the teacher's states."""
        counts, wanted = [x.reads for x in examples], wanted.to(self.gram.device)
        weights = wanted.new_tensor(np.repeat([x.weight / x.reads for x in examples], counts))
        held = engine.tensor(np.repeat([x.is_held for x in examples], counts), wanted)
        branches = [branch for x in examples for branch in x.branches(x.prompt)]
        states, logits = read_states(engine, branches, lambda x: torch.cat([x[held], wanted[held]]))
        student, teacher = logits.to(wanted.device).log_softmax(-1).tensor_split(2)
        divergences = (teacher.detach().exp() * (teacher.detach() - student)).sum(-1)
        gaps = states - wanted
        return weights @ (gaps @ self.gram * gaps).sum(-1) + weights[held] @ divergences
