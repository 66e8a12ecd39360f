"""lm-eval's `hf` model with its three kinds of request answered by the shared-prefix engine."""

import json
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from lm_eval.api.instance import Instance
from lm_eval.api.task import Task

from tacit.common.log import log
from tacit.harness.adapter import batches
from tacit.harness.adapter.generation import Decoding, is_random, unsupported_defaults
from tacit.harness.adapter.plain_hf import LEAST_PLAIN_BATCH, PlainHF
from tacit.harness.execution.progress import Forecast, progress_bar
from tacit.interventions.engine.decoding import Prompt
from tacit.interventions.engine.memory import usual_budget
from tacit.interventions.recordings import Sharing
from tacit.interventions.runtime import Batch, Pair

Jobs = list[tuple[Batch, list[list[int]]]]
"""Batches, each with the requests that each of its answers is for."""


class PackedHF(PlainHF):
    """Tokenization, truncation and stop rules are `hf`'s, so that the answers are too."""

    plain_reasons: list[str]
    """Why some requests did not go through the engine."""
    title: str | None = None
    """Heads the progress bars of one arm of a sweep or study."""
    _forecast: Forecast | None = None
    _written: Mapping[str, str] = {}
    """Replies that were written while their prompts were read for scoring, by `_key`."""

    def expect(self, tasks: list[Task]) -> None:
        """Hear of a run's tasks, to estimate its length."""
        self._forecast = Forecast(tasks, self.device.type)

    def loglikelihood(
        self, requests: list[Instance], disable_tqdm: bool = False
    ) -> list[tuple[float, bool]]:
        """A run's replies to the same prompts are written now, so that each is read once."""
        if self._scores_as_hf:
            jobs = self._as_hf("loglikelihood", requests, range(len(requests)))
            return self._answer(requests, jobs, "request", disable_tqdm)
        by_prompt = _grouped(getattr(x.args[0], "prompt", x.args[0]) for x in requests)
        later = [x for x in self._unwritten() if x.args[0] in by_prompt]
        jobs = []
        for run in self._runs_of_replies(later)[0]:
            prompts = dict.fromkeys(later[first].args[0] for _, (first, *_) in run)
            pairs = _pairs(requests, [n for x in prompts for n in by_prompt.pop(x, ())])
            asked = [(prompt.tokens, later[first].args[1]) for prompt, (first, *_) in run]
            replies = [[len(requests) + first] for _, (first, *_) in run]
            jobs.append((batches.generating(self, asked, [*pairs]), [*pairs.values(), *replies]))
        jobs += self._scoring(
            requests, sorted(n for numbers in by_prompt.values() for n in numbers)
        )

        found = self._answer([*requests, *later], jobs, "character", disable_tqdm)
        written = zip(later, found[len(requests) :], strict=True)
        self._written = {_key(request): text for request, text in written if text is not None}
        return found[: len(requests)]

    def loglikelihood_rolling(
        self, requests: list[Instance], disable_tqdm: bool = False
    ) -> list[float]:
        kind = "loglikelihood_rolling"
        if self._scores_as_hf:
            jobs = self._as_hf(kind, requests, range(len(requests)))
            return self._answer(requests, jobs, "request", disable_tqdm)
        twins = _grouped(request.args[0] for request in requests)
        texts = sorted(twins)
        jobs = [
            (batches.rolling(self, texts[part]), [twins[text] for text in texts[part]])
            for part in batches.cut(texts, self._usual_budget)
        ]
        return self._answer(requests, jobs, "character", disable_tqdm)

    def generate_until(self, requests: list[Instance], disable_tqdm: bool = False) -> list[str]:
        written, self._written = self._written, {}
        asked = [request for request in requests if _key(request) not in written]
        runs, plain = self._runs_of_replies(asked)
        jobs = self._as_hf("generate_until", asked, plain)
        for run in runs:
            batch = batches.generating(
                self, [(x.tokens, asked[twins[0]].args[1]) for x, twins in run]
            )
            jobs.append((replace(batch, size=len(run)), [twins for _, twins in run]))
        found = iter(self._answer(asked, jobs, "reply", disable_tqdm))
        return [written[key] if key in written else next(found) for key in map(_key, requests)]

    def _scoring(self, requests: list[Instance], indices: list[int]) -> Jobs:
        jobs = []
        for group in _grouped((self._scored_with(requests[n]) for n in indices), indices).values():
            pairs = list(twins := _pairs(requests, group))
            for part in batches.cut(list(map("".join, pairs)), self._usual_budget):
                batch = batches.scoring(self, pairs[part], self._sharing)
                jobs.append((batch, [twins[pair] for pair in pairs[part]]))
        return jobs

    def _unwritten(self) -> list[Instance]:
        """The run's requests for replies that are still to come. Arms that share their first
        blocks must make the same passes, so those write apart."""
        tasks = self._forecast.tasks if self._forecast and not self._sharing else []
        requests = (request for task in tasks for request in task.instances or ())
        return [x for x in requests if x.request_type == "generate_until" and not x.resps]

    def _runs_of_replies(
        self, requests: list[Instance]
    ) -> tuple[list[list[tuple[Prompt, list[int]]]], list[int]]:
        """Batches of prompts for the engine, each with the requests that it answers, and the
        requests that need the plain path."""
        packed, plain = [], []
        for twins in _grouped(map(_key, requests)).values():
            context, options = requests[twins[0]].args
            if not (reason := self._why_plain_generation):
                decoding = Decoding.read(self, options)
                prompt = decoding.prompt(context)
                if decoding.others:
                    reason = f"generation was asked for with {', '.join(decoding.others)}"
                elif len(prompt.tokens) + prompt.max_new > self.engine.longest_packed:
                    reason = "this model's RoPE or attention depends on the length of long prompts"
            if reason:
                self._say_plain(reason)
                plain += twins
            else:
                packed.append((prompt, twins))
        runs = batches.cut_replies([prompt for prompt, _ in packed], self._usual_budget)
        return [[packed[n] for n in run] for run in runs], sorted(plain)

    def _answer(self, requests: list[Instance], jobs: Jobs, unit: str, hidden: bool) -> list[Any]:
        """None for a request that no job answers."""
        kinds, found = list(dict.fromkeys(x.request_type for x in requests)), dict[int, Any]()
        title = self.title or f"Running {' and '.join(kinds)} requests"
        estimate = partial(self._forecast.tell, kinds) if self._forecast else None
        with progress_bar(title, unit, hidden or self.rank != 0, estimate) as progress:
            for number, answers in self.executor.as_done(
                self.runtime, [x for x, _ in jobs], progress
            ):
                for twins, answer in zip(jobs[number][1], answers, strict=True):
                    response = tuple(answer) if isinstance(answer, list) else answer
                    found |= dict.fromkeys(twins, response)
                    request = requests[twins[0]]
                    self.cache_hook.add_partial(request.request_type, request.args, response)
        return [found.get(index) for index in range(len(requests))]

    def _as_hf(self, kind: str, requests: list[Instance], indices: Iterable[int]) -> Jobs:
        size = self.plain_batch_size * max(4, LEAST_PLAIN_BATCH // self.plain_batch_size)
        drawn = {n for n in indices if kind == "generate_until" and is_random(requests[n].args[1])}
        fixed = sorted(
            (n for n in indices if n not in drawn), key=lambda n: _plain_order(requests[n])
        )
        parts = [sorted(fixed[n : n + size]) for n in range(0, len(fixed), size)]
        return [
            (
                batches.as_hf(
                    self, kind, [requests[n].args for n in part], is_random=part[0] in drawn
                ),
                [[n] for n in part],
            )
            for part in filter(None, (*parts, sorted(drawn)))
        ]

    def _scored_with(self, request: Instance) -> Hashable:
        """Only requests for which this is equal may meet in a batch. An arm keeps unlike tasks
        apart, so that their batches come up again whichever others run beside them."""
        return self.title and tuple((request.task_name or "").split("_")[:2])

    @property
    def _sharing(self) -> Sharing | None:
        """No second setting will share the prompts that this one has changed."""
        return None if self.runtime.setting.changes_prompts else self.runtime.recordings.sharing

    @property
    def _usual_budget(self) -> int:
        """Batches are cut by this and not by `token_budget`, so a run may resume with another."""
        return usual_budget(self.executor.device_type)

    @property
    def _scores_as_hf(self) -> bool:
        """With nothing to share or edit, `hf`'s own batches are the faster plain path."""
        support = self.engine.support
        if support.why_not_packed and not support.forks:
            self._say_plain(support.why_not_packed)
        return not support.longest and not self.engine.edits

    @property
    def _why_plain_generation(self) -> str | None:
        if reason := self.engine.support.why_not_packed:
            return reason
        options = unsupported_defaults(self.model)
        return f"the model's generation config sets {', '.join(options)}" if options else None

    def _say_plain(self, reason: str) -> None:
        if reason not in self.plain_reasons:
            self.plain_reasons.append(reason)
            log.warning(f"Taking the plain, slower path: {reason}.")


def _pairs(requests: list[Instance], indices: list[int]) -> dict[Pair, list[int]]:
    """The distinct ones among some scoring requests, sorted, each with its indices."""
    return dict(sorted(_grouped((requests[n].args for n in indices), indices).items()))


def _plain_order(request: Instance) -> tuple[int, int]:
    """`hf` batches only requests with one seed, and pads little if their lengths are alike."""
    seed = request.args[1].get("seed") if request.request_type == "generate_until" else None
    return int(seed or 0), -len(request.args[0])


def _key(request: Instance) -> str:
    return json.dumps(request.args, sort_keys=True, default=repr)


def _grouped(keys: Iterable[Any], indices: Sequence[int] | None = None) -> dict[Any, list[int]]:
    groups: dict[Any, list[int]] = {}
    for number, key in enumerate(keys):
        groups.setdefault(key, []).append(number if indices is None else indices[number])
    return groups
