"""Seeded sampling through transformers' own `generate`, with the engine's random numbers."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import torch
from lm_eval.models.huggingface import HFLM
from torch import Tensor
from transformers import LogitsProcessorList, MinPLogitsWarper, TopKLogitsWarper, TopPLogitsWarper

from tacit.interventions.engine.sampling import Sampling, choose

CUTS = {"top_k": TopKLogitsWarper, "top_p": TopPLogitsWarper, "min_p": MinPLogitsWarper}


def sampling_of(options: dict[str, Any]) -> Sampling | None:
    """None for a request that is greedy, or that samples without a seed."""
    if options.get("seed") is None or not options.get("do_sample"):
        return None
    return Sampling(int(options["seed"]), float(options.get("temperature") or 1.0))


def generate_seeded(generate: Callable[..., Tensor], context: Tensor, **options: Any) -> Tensor:
    """Call `hf`'s `_model_generate`, which knows no `seed`."""
    sampling = sampling_of(options)
    options.pop("seed", None)
    if sampling is None:
        return generate(context=context, **options)
    cuts = LogitsProcessorList(cut(x) for name, cut in CUTS.items() if (x := options.pop(name, 0)))

    def force(tokens: Tensor, logits: Tensor) -> Tensor:
        rows, step = len(tokens), tokens.shape[1] - context.shape[1]
        kept = cuts(tokens, logits / sampling.temperature).isfinite()
        chosen = choose(logits.masked_fill(~kept, -torch.inf), [sampling] * rows, [step] * rows)
        return torch.full_like(logits, -torch.inf).scatter_(1, chosen[:, None], 0.0)

    options |= {"do_sample": False, "temperature": 0.0}
    return generate(context=context, logits_processor=LogitsProcessorList([force]), **options)


@contextmanager
def taking_seeds(lm: HFLM) -> Iterator[None]:
    """In the block, lm-eval's plain `hf` model honours a request's `seed`."""
    lm._model_generate = partial(generate_seeded, lm._model_generate)
    try:
        yield
    finally:
        del lm._model_generate
