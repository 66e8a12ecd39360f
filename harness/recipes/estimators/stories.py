"""From a target such as `warmth` to its direction, fitted on stories."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass

import torch
from torch import Tensor

from tacit.common.errors import TacitError
from tacit.common.fingerprint import fingerprint
from tacit.interventions.concepts import Noise, mean_contrast
from tacit.interventions.directions import Directions
from tacit.interventions.runtime import Runtime, Transform
from tacit.tasks.hiring.stories import TRAITS, VALENCE, Corpus, Story

RECIPE_VERSION = 1
FIRST_POOLED = 50


@dataclass(frozen=True)
class Read:
    """Some `stories`, with their pooled `activations` [stories, d] at each layer."""

    stories: Sequence[Story]
    activations: dict[int, Tensor]

    def where(self, concept: str | None = None, topics: Collection[str] | None = None) -> "Read":
        kept = [
            index
            for index, story in enumerate(self.stories)
            if concept in (None, story.concept) and (topics is None or story.topic in topics)
        ]
        activations = {layer: rows[kept] for layer, rows in self.activations.items()}
        return Read([self.stories[index] for index in kept], activations)

    def sides(self, layer: int) -> tuple[Tensor, Tensor]:
        """The activations of the high stories, and of the low ones."""
        rows, high = self.activations[layer], [story.is_high for story in self.stories]
        return rows[high], rows[[not flag for flag in high]]


@dataclass(frozen=True)
class ConceptFitter:
    runtime: Runtime
    corpus: Corpus
    site: str = "resid_post"
    transform: Transform | None = None

    def pooled(
        self, title: str, texts: Sequence[str], layers: Sequence[int], start: int = FIRST_POOLED
    ) -> dict[int, Tensor]:
        """Means from token `start` on. Token 0 would only measure a text's length."""
        return self.runtime.activations(
            texts, self.site, layers, f"Reading {title}", mean_from=start, transform=self.transform
        )

    @property
    def fitting_topics(self) -> set[str]:
        return set(self.corpus.topics) - self.corpus.held_out

    def read(self, concept: str, layers: Sequence[int]) -> Read:
        """Both traits are read together, as their stories open alike."""
        stories = self.corpus.of(*(TRAITS if concept in TRAITS else [VALENCE]))
        if not stories:
            raise TacitError(f"There are no {concept} stories. Add some, or use the shipped ones.")
        pooled = self.pooled("stories", [story.text for story in stories], layers)
        return Read(stories, pooled).where(concept)

    def noise(self, layers: Sequence[int]) -> dict[int, Noise]:
        neutral = self.pooled("neutral texts", self.corpus.neutral, layers)
        return {layer: Noise.of(rows) for layer, rows in neutral.items()}

    def background(self, layers: Sequence[int]) -> dict[int, Tensor]:
        """The fitting stories of both traits [n, d], which give the global mean and mean norm."""
        reads = [self.read(trait, layers).where(topics=self.fitting_topics) for trait in TRAITS]
        return {n: torch.cat([read.activations[n] for read in reads]).double() for n in layers}

    def scales(self, layers: Sequence[int]) -> dict[int, float]:
        return {n: rows.norm(dim=-1).mean().item() for n, rows in self.background(layers).items()}

    def directions(self, concept: str, layers: Sequence[int], denoise: bool) -> Directions:
        read = self.read(concept, layers).where(topics=self.fitting_topics)
        vectors = {layer: mean_contrast(*read.sides(layer)) for layer in layers}
        noise = self.noise(layers) if denoise else {}
        vectors |= {layer: components.remove(vectors[layer]) for layer, components in noise.items()}
        return Directions(
            vectors={layer: vector.float()[None] for layer, vector in vectors.items()},
            scales=self.scales(layers),
            stamp=self.runtime.stamp,
            site=self.site,
            target=concept,
            fit={
                "method": "mean of high minus low stories, pooled from token 50 on",
                "recipe_version": RECIPE_VERSION,
                "stories": len(read.stories),
                "prompts": fingerprint([asdict(story) for story in read.stories]),
                "components_removed": {layer: len(x.components) for layer, x in noise.items()},
            },
        )
