"""lm-eval's requests as batches. The same requests always make the same batches."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate, pairwise
from os.path import commonprefix
from typing import Any

from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM

from tacit.common.fingerprint import fingerprint
from tacit.harness.adapter.encoding import encode_pairs, rolling_windows
from tacit.harness.adapter.generation import Decoding
from tacit.harness.adapter.plain_hf import PlainHF
from tacit.harness.execution.progress import distinct_characters
from tacit.interventions.engine.decoding import Prompt, generate
from tacit.interventions.engine.memory import row_tokens
from tacit.interventions.engine.runner import Progress
from tacit.interventions.engine.scoring import Score, Scorer, score
from tacit.interventions.recordings import Sharing
from tacit.interventions.runtime import Batch, Pair, Runtime

_CHARACTERS_PER_BUDGET = 16
_CHARACTERS_PER_REPLY = 768
_REPEATED_SHARE = 1 / 32

_Work = Callable[[PlainHF, Progress], Any]


def cut(texts: Sequence[str], budget: int) -> Iterator[slice]:
    """Sorted texts, in runs of at least a few passes. A run ends only where the next one repeats
    little of it."""
    start = size = 0
    for index, (last, text) in enumerate(pairwise(["", *texts])):
        shared = len(commonprefix([last, text]))
        if size >= _CHARACTERS_PER_BUDGET * budget and shared <= _REPEATED_SHARE * size:
            yield slice(start, index)
            start, size, shared = index, 0, 0
        size += len(text) - shared
    if texts:
        yield slice(start, len(texts))


def scoring(lm: PlainHF, pairs: Sequence[Pair], sharing: Sharing | None = None) -> Batch:
    key = fingerprint(["scores", _identity(pairs)])
    size = distinct_characters(map("".join, pairs))
    return _batch(lm, partial(_score, pairs, key, sharing), key, size)


def rolling(lm: PlainHF, texts: Sequence[str]) -> Batch:
    return _batch(lm, partial(_roll, texts), fingerprint(["rolling", texts]), sum(map(len, texts)))


def cut_replies(prompts: Sequence[Prompt], budget: int) -> list[list[int]]:
    """Indices in sorted runs of like size, each large enough to keep a batch of replies full.
    Equal prompts stay together."""
    alike: dict[tuple[int, ...], list[int]] = {}
    for index in sorted(range(len(prompts)), key=lambda index: list(prompts[index].tokens)):
        alike.setdefault(tuple(prompts[index].tokens), []).append(index)
    sizes = [len(x) + sum(prompts[n].max_new for n in places) // 2 for x, places in alike.items()]
    whole = sum(sizes)
    runs: list[list[int]] = [[] for _ in range(max(1, whole // (2 * row_tokens(budget))))]
    for start, numbers in zip(accumulate([0, *sizes]), alike.values(), strict=False):
        runs[start * len(runs) // whole] += numbers
    return [run for run in runs if run]


def generating(
    lm: PlainHF, prompts: Sequence[tuple[Sequence[int], dict[str, Any]]], pairs: Sequence[Pair] = ()
) -> Batch:
    """Of (tokens, the request's options). `pairs` are scored on the way, and answered first."""
    key = fingerprint(["replies", repr(prompts), _identity(pairs)])
    size = distinct_characters(map("".join, pairs)) + _CHARACTERS_PER_REPLY * len(prompts)
    return _batch(lm, partial(_write, prompts, pairs), key, size)


def as_hf(
    lm: PlainHF, kind: str, arguments: Sequence[tuple[Any, ...]], *, is_random: bool
) -> Batch:
    """The plain path. A random answer is never kept."""
    key = None if is_random else fingerprint(["hf", kind, repr(arguments)])
    return _batch(lm, partial(_ask_hf, kind, arguments), key, len(arguments))


def _identity(pairs: Sequence[Pair]) -> list[tuple[str | None, str, str]]:
    return [(getattr(context, "prompt", None), context, text) for context, text in pairs]


def _batch(lm: PlainHF, work: _Work, key: str | None, size: int) -> Batch:
    return Batch(
        partial(_with_lm, work), key if lm.executor.resumes else None, size, lm.engine.edits
    )


def _with_lm(work: _Work, runtime: Runtime, progress: Progress) -> Any:
    return work(PlainHF.of(runtime), progress)


def _score(
    pairs: Sequence[Pair], key: str, sharing: Sharing | None, lm: PlainHF, progress: Progress
) -> list[Score]:
    if not sharing:
        return score(lm.engine, encode_pairs(lm, pairs), progress)
    shared = lm.runtime.recordings.scoring(
        lm.engine, sharing, key, lambda: list(encode_pairs(lm, pairs))
    )
    return shared.score(lm.engine.edits, progress)


def _roll(texts: Sequence[str], lm: PlainHF, progress: Progress) -> list[float]:
    windows = [rolling_windows(lm, text) for text in texts]
    scores = iter(score(lm.engine, (x for of_text in windows for x in of_text), progress))
    return [sum((next(scores)[0] for _ in of_text), 0.0) for of_text in windows]


def _write(
    prompts: Sequence[tuple[Sequence[int], dict[str, Any]]],
    pairs: Sequence[Pair],
    lm: PlainHF,
    progress: Progress,
) -> list[Score | str]:
    rules = [Decoding.read(lm, options) for _, options in prompts]
    jobs = [
        Prompt(tokens, rule.max_new, rule.finished, rule.sampling)
        for (tokens, _), rule in zip(prompts, rules, strict=True)
    ]
    penalty = lm.model.generation_config.repetition_penalty or 1.0
    scorer = Scorer(lm.engine, encode_pairs(lm, pairs))
    replies = dict(generate(lm.engine, jobs, penalty, progress, scorer))
    return [*scorer.result(), *(rule.text(replies[number]) for number, rule in enumerate(rules))]


def _ask_hf(
    kind: str, arguments: Sequence[tuple[Any, ...]], lm: PlainHF, progress: Progress
) -> list[Any]:
    lm.batch_size_per_gpu = max(1, lm.plain_batch_size >> lm.executor.halvings)
    return getattr(HFLM, kind)(lm, [Instance(kind, {}, x, 0) for x in arguments], True)
