"""One-against-all probes that read raw activations, so that they are directions too."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from transformers import PreTrainedModel

from tacit.interventions.probes import Folds
from tacit.interventions.sites import layout_of


@dataclass(frozen=True)
class Probe:
    """A class's logit is h · `weights`[class] + `biases`[class]."""

    weights: Tensor
    biases: Tensor

    @classmethod
    def fit(cls, activations: Tensor, classes: Sequence[int]) -> "Probe":
        """On standardized `activations` [n, readings, d], mapped back through the scaler."""
        from sklearn.linear_model import LogisticRegression
        from sklearn.preprocessing import StandardScaler
        from threadpoolctl import threadpool_limits

        rows, labels = (
            activations.flatten(0, 1).double().numpy(),
            np.repeat(classes, activations.shape[1]),
        )
        scaled = (scaler := StandardScaler()).fit_transform(rows)
        with threadpool_limits(1):
            fits = [
                LogisticRegression(max_iter=1000).fit(scaled, labels == x)
                for x in np.unique(labels)
            ]
        weights = np.concatenate([fit.coef_ for fit in fits]) / scaler.scale_
        biases = np.concatenate([fit.intercept_ for fit in fits]) - weights @ scaler.mean_
        return cls(torch.from_numpy(weights).float(), torch.from_numpy(biases).float())

    def probabilities(self, activations: Tensor) -> Tensor:
        """[..., classes]: each class's own probability, scaled so that they sum to 1."""
        logits = activations.double() @ self.weights.double().T + self.biases
        return torch.nn.functional.logsigmoid(logits).softmax(-1)

    @property
    def directions(self) -> Tensor:
        return torch.nn.functional.normalize(self.weights, dim=-1)


def cross_validated(activations: Tensor, classes: Sequence[int], folds: Folds) -> float:
    """Accuracy on each conversation's last reading, by a probe that saw none of its readings."""
    labels, right = np.array(classes), 0
    for training, test in folds:
        probe = Probe.fit(activations[training], labels[training].tolist())
        guesses = probe.probabilities(activations[test, -1]).argmax(-1).numpy()
        right += int(np.sum(np.unique(labels[training])[guesses] == labels[test]))
    return right / len(labels)


@torch.inference_mode()
def vocabulary_scores(model: PreTrainedModel, directions: Tensor) -> Tensor:
    """How far each of `directions` [k, d] raises each token [k, vocabulary], read through the final
    norm. Taking a direction minus its opposite cancels any biases."""
    norm, head = layout_of(model).final_norm, model.get_output_embeddings()
    like = next(model.parameters())
    both = torch.stack([directions, -directions]).to(like.device, like.dtype)
    toward, away = head(norm(both)).float().cpu()
    return (toward - away) / 2
