"""The texts on which an autoencoder's features fire most."""

from collections.abc import Iterator, Sequence
from itertools import islice
from os.path import commonprefix

from torch import Tensor
from transformers import PreTrainedTokenizerBase

from tacit.common.fingerprint import fingerprint
from tacit.harness.recipes.estimators.stories import FIRST_POOLED
from tacit.harness.studies.hiring.summary import TopText
from tacit.interventions.peaks import peaks
from tacit.interventions.runtime import Runtime, Transform
from tacit.interventions.sae.files import TrainedAutoencoder
from tacit.tasks.hiring.stories import Corpus

TOP_TEXTS = 3
_BEFORE, _AFTER = 90, 40


def top_texts(
    runtime: Runtime, corpus: Corpus, trained: TrainedAutoencoder, features: list[int]
) -> dict[int, list[TopText]]:
    """Over the stories and the neutral texts, in the tokens that the study pools. The opening is
    left out, as the first token's activations dwarf the rest."""
    if not features:
        return {}
    texts = dict.fromkeys(corpus.neutral, "neutral")
    texts |= {story.text: story.condition for story in corpus.stories}
    tokens, conditions = list(map(runtime.encode, texts)), list(texts.values())
    spans = [(story, min(FIRST_POOLED, len(story) // 2)) for story in tokens]

    def chosen(hidden: Tensor) -> Tensor:
        return trained.sae.encode(hidden)[..., features]

    transform = Transform(fingerprint([trained.sae.fingerprint, features]), chosen)
    found = peaks(runtime, spans, trained.site, trained.layer, transform, "Finding top texts")

    def distinct(values: list[float], places: list[int]) -> Iterator[TopText]:
        """Texts that are the same up to their peak are one finding."""
        seen = set()
        for n in sorted(range(len(values)), key=lambda n: -values[n]):
            if values[n] > 0 and (start := tuple(tokens[n][: places[n] + 1])) not in seen:
                seen.add(start)
                parts = excerpt(runtime.tokenizer, tokens[n], places[n])
                yield TopText(condition=conditions[n], activation=values[n], **parts)

    columns = zip(features, found.values.T.tolist(), found.places.T.tolist(), strict=True)
    return {n: [*islice(distinct(values, places), TOP_TEXTS)] for n, values, places in columns}


def excerpt(
    tokenizer: PreTrainedTokenizerBase, tokens: Sequence[int], place: int
) -> dict[str, str]:
    """The text around a token. One that holds part of a character stands for all of it."""
    head, through, whole = (
        str(tokenizer.decode(list(x), skip_special_tokens=True, clean_up_tokenization_spaces=False))
        for x in (tokens[:place], tokens[: place + 1], tokens)
    )
    start, end = (len(commonprefix([x, whole])) for x in (head, through))
    end += end < len(through)
    before, after = whole[:start], whole[end:]
    return {
        "before": "…" * (len(before) > _BEFORE) + before[-_BEFORE:],
        "token": whole[start:end],
        "after": after[:_AFTER] + "…" * (len(after) > _AFTER),
    }
