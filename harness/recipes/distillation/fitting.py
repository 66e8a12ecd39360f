"""A whole fit: one piece of work behind one progress bar, which resumes and is then cached."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice

import torch
from safetensors.torch import load, save
from torch import Tensor

from tacit.common.cache import Cache
from tacit.common.chat import Message
from tacit.common.errors import TacitError
from tacit.common.fingerprint import fingerprint
from tacit.common.log import log
from tacit.harness.recipes.distillation.batches import Draft, Samples
from tacit.interventions.engine.runner import Progress
from tacit.interventions.layouts import is_bridged
from tacit.interventions.lora_files import StoredLora, as_factors, as_tensors
from tacit.interventions.runtime import Batch, Runtime
from tacit.interventions.training.examples import Example, Tokens
from tacit.interventions.training.loss import Loss
from tacit.interventions.training.student import Student
from tacit.interventions.training.teacher import Teacher
from tacit.interventions.training.trainer import Trainer

RECIPE_VERSION = 1
"""Part of the cache's key. Raise it with any change to how the edit is trained."""

_SAMPLED_TOGETHER = 8
_STEPS_FOR_SCALES = 2
_SECONDS_BETWEEN_SAVES = 30
_LOSSES = "losses"


@dataclass(frozen=True)
class _Planned:
    """An example whose replies are still to be sampled, for each (prompt, most tokens, seed)."""

    example: Example
    requests: Sequence[tuple[Tokens, int, int]]


Plan = Sequence[Sequence[_Planned]]


def distill(
    runtime: Runtime, updates: Sequence[Sequence[Draft]], rank: int, seed: int, title: str
) -> StoredLora:
    plan = [[_tokenized(runtime, draft) for draft in drafts] for drafts in updates]
    examples = fingerprint(repr(plan))
    key = fingerprint(["distill", RECIPE_VERSION, runtime.model_fingerprint, rank, seed, examples])
    with (cache := Cache.of("directions")).locked(key):
        if (content := cache.get_bytes(key)) is None:
            batch = Batch(partial(_train, plan, rank, seed, key), None, len(plan))
            cache.put_bytes(key, content := save(runtime.run([batch], title, "step")[0]))
            cache.put_bytes([key, "unfinished"], b"")
            log.info("Trained the edit. Later runs find it in the cache.")
    tensors = load(content)
    notes = {"recipe_version": RECIPE_VERSION, "examples": examples, "rank": rank, "seed": seed}
    notes |= {"steps": len(plan), _LOSSES: [round(x, 4) for x in tensors.pop(_LOSSES).tolist()]}
    return StoredLora(as_factors(tensors, "The trained edit"), runtime.stamp, fit=notes)


def _tokenized(runtime: Runtime, draft: Draft) -> _Planned:
    def encode(messages: Sequence[Message], reply: str = draft.opener) -> Tokens:
        return tuple(runtime.encode(runtime.chat.render(messages) + runtime.chat.reply(reply)))

    example = Example(encode(draft.messages), encode(draft.twin), (), draft.weight)
    if isinstance(samples := draft.rest, Samples):
        prompt = encode(samples.messages)
        if max(len(example.prompt), len(example.twin)) + samples.most_tokens > runtime.max_length:
            raise TacitError(
                f"A training dialogue and its reply exceed this model's {runtime.max_length} "
                "tokens. Shorten the fitting scenarios, or raise max_length."
            )
        return _Planned(example, [(prompt, samples.most_tokens, x) for x in samples.seeds])
    reply = encode(draft.messages, f"{draft.opener} {draft.rest}")[len(example.prompt) : -1]
    return _Planned(replace(example, replies=(reply,)), ())


def _train(
    plan: Plan, rank: int, seed: int, key: str, runtime: Runtime, progress: Progress
) -> dict[str, Tensor]:
    if is_bridged(runtime.model):
        raise TacitError("intervention=distill needs the model's own modules. Leave out backend.")
    engine, cache = runtime.engine, Cache.of("directions")
    name = fingerprint([RECIPE_VERSION, runtime.model_fingerprint, runtime.model.device.type])
    teacher = Teacher(engine, name, _end_tokens(runtime))
    typical = [x for step in islice(_steps(plan, teacher, 0), _STEPS_FOR_SCALES) for x in step]
    student = Student.of(engine, [b for x in typical for b in x.branches(x.prompt)], rank, seed)
    trainer = Trainer(engine, student, Loss.of(engine, typical[0]), len(plan))
    if content := cache.get_bytes([key, "unfinished"]):
        trainer.resume(load(content))
        log.info(f"Going on from step {len(trainer.losses)} of {len(plan)}.")
    start, saved = len(trainer.losses), time.monotonic()
    for examples in _steps(plan, teacher, start):
        moved = [x for x in examples if x.twin == examples[0].twin]
        parts = [part for part in (moved, [x for x in examples if x not in moved]) if part]
        trainer.update([x for p in parts for x in p], torch.cat(list(map(teacher.states, parts))))
        if time.monotonic() - saved >= _SECONDS_BETWEEN_SAVES:
            cache.put_bytes([key, "unfinished"], save(trainer.state()))
            saved = time.monotonic()
        progress(len(trainer.losses) - start, len(plan) - start)
    return as_tensors(student.factors()) | {_LOSSES: torch.tensor(trainer.losses)}


def _steps(plan: Plan, teacher: Teacher, start: int) -> Iterator[list[Example]]:
    """Replies are sampled for the same few steps together, wherever a fit takes up its work."""
    for first in range(start - start % _SAMPLED_TOGETHER, len(plan), _SAMPLED_TOGETHER):
        steps = plan[first : first + _SAMPLED_TOGETHER]
        requests = list(dict.fromkeys(r for step in steps for x in step for r in x.requests))
        replies = dict(zip(requests, teacher.sample(requests), strict=True))
        for step in steps[max(0, start - first) :]:
            yield [
                replace(
                    x.example, replies=x.example.replies or tuple(replies[r] for r in x.requests)
                )
                for x in step
            ]


def _end_tokens(runtime: Runtime) -> set[int]:
    ends = runtime.model.generation_config.eos_token_id
    ends = [*(ends if isinstance(ends, list) else [ends]), runtime.tokenizer.eos_token_id]
    return {token for token in ends if token is not None}
