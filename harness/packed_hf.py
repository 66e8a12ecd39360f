"""lm-eval's `hf` model with its three kinds of request answered by the shared-prefix engine."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from functools import cached_property, partial
from typing import Any

from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM
from lm_eval.utils import get_rolling_token_windows, make_disjoint_window

from tacit.common.chat import Stem
from tacit.common.errors import TacitError
from tacit.common.log import log
from tacit.harness.generation import Decoding, unsupported_defaults
from tacit.harness.progress import Forecast, progress_bar
from tacit.interventions.engine.attention import why_not_packed
from tacit.interventions.engine.decoding import Prompt, generate
from tacit.interventions.engine.runner import Engine, Progress
from tacit.interventions.engine.scoring import Continuation, score
from tacit.interventions.precision import float32_logits


class PackedHF(HFLM):
    """Tokenization, truncation and stop rules are `hf`'s, so that the answers are too."""

    engine: Engine
    _forecast: Forecast | None = None

    def expect(self, tasks: list[Any]) -> None:
        """Hear of a run's tasks, to estimate its length."""
        self._forecast = Forecast(tasks, self.device.type)

    def loglikelihood(
        self, requests: list[Instance], disable_tqdm: bool = False
    ) -> list[tuple[float, bool]]:
        if self._scores_as_hf:
            return super().loglikelihood(requests, disable_tqdm)
        # Sorted, so that each context is tokenized once for all its continuations.
        pairs = sorted({request.args for request in requests})
        answers = {}
        with self._progress("loglikelihood", "token", disable_tqdm) as progress:
            for index, log_prob, greedy in score(self.engine, self.encode_pairs(pairs), progress):
                answers[pairs[index]] = (log_prob, greedy)
                self.cache_hook.add_partial("loglikelihood", pairs[index], (log_prob, greedy))
        return [answers[request.args] for request in requests]

    def loglikelihood_rolling(
        self, requests: list[Instance], disable_tqdm: bool = False
    ) -> list[float]:
        if self._scores_as_hf:
            return super().loglikelihood_rolling(requests, disable_tqdm)
        owners, unscored = [], [0] * len(requests)

        def windows() -> Iterator[Continuation]:
            for owner, request in enumerate(requests):
                tokens = self.tok_encode(request.args[0])
                for window in get_rolling_token_windows(
                    tokens, self.prefix_token_id, self.max_length, context_len=1
                ):
                    context, scored = make_disjoint_window(window)
                    owners.append(owner)
                    unscored[owner] += 1
                    yield Continuation(context + scored, len(scored), len(context))

        totals = [0.0] * len(requests)
        with self._progress("loglikelihood_rolling", "token", disable_tqdm) as progress:
            for index, log_prob, _ in score(self.engine, windows(), progress):
                owner = owners[index]
                totals[owner] += log_prob
                unscored[owner] -= 1
                if not unscored[owner]:
                    arguments = requests[owner].args
                    self.cache_hook.add_partial("loglikelihood_rolling", arguments, totals[owner])
        return totals

    def generate_until(self, requests: list[Instance], disable_tqdm: bool = False) -> list[str]:
        if reason := self._why_plain_generation:
            self._say_plain(reason)
            return super().generate_until(requests, disable_tqdm)

        twins: dict[tuple[str, str], list[int]] = defaultdict(list)
        for index, request in enumerate(requests):
            context, options = request.args
            twins[context, json.dumps(options, sort_keys=True, default=repr)].append(index)
        packed: list[tuple[Prompt, Decoding, list[int]]] = []
        plain: list[int] = []
        for (context, _), indices in twins.items():
            decoding = Decoding.read(self, requests[indices[0]].args[1])
            prompt = decoding.prompt(context)
            if decoding.others:
                self._say_plain(f"generation was asked for with {', '.join(decoding.others)}")
            elif len(prompt.tokens) + prompt.max_new > self.engine.longest_packed:
                self._say_plain("this model's RoPE depends on the length of long prompts")
            else:
                packed.append((prompt, decoding, indices))
                continue
            plain += indices

        replies: dict[int, str] = {}
        penalty = self.model.generation_config.repetition_penalty or 1.0
        with self._progress("generate_until", "reply", disable_tqdm) as progress:
            for n, tokens in generate(self.engine, [job[0] for job in packed], penalty, progress):
                _, decoding, indices = packed[n]
                text = decoding.text(tokens)
                replies |= dict.fromkeys(indices, text)
                self.cache_hook.add_partial("generate_until", requests[indices[0]].args, text)
        if plain:
            texts = super().generate_until([requests[index] for index in plain], disable_tqdm)
            replies |= zip(plain, texts, strict=True)
        return [replies[index] for index in range(len(requests))]

    def _model_call(self, *args: Any, **kwargs: Any) -> Any:
        with float32_logits(self.model):
            return super()._model_call(*args, **kwargs)

    def _model_generate(self, context: Any, *args: Any, **kwargs: Any) -> Any:
        with self.engine.editing_generate(prompt_length=context.shape[1]):
            return super()._model_generate(context, *args, **kwargs)

    def encode_pairs(self, pairs: Sequence[tuple[str, str]]) -> Iterator[Continuation]:
        """Tokenize each (context, continuation) as `hf` does."""
        last_context, truncated = None, 0
        for context, continuation in pairs:
            if not context:
                tokens = self.tok_encode(continuation, add_special_tokens=False)
                if tokens[:1] != [self.prefix_token_id]:
                    tokens = [self.prefix_token_id, *tokens]
                unscored = prompt_length = 1
            else:
                if context != last_context:
                    # `hf` scores a context's trailing whitespace, but it is still the prompt's.
                    last_context, stripped = context, self.tok_encode(context.rstrip())
                    whole = context.prompt if isinstance(context, Stem) else context
                    prompt = stripped if whole == context.rstrip() else self.tok_encode(whole)
                unscored = len(stripped)
                tokens = stripped + self.tok_encode(context + continuation)[unscored:]
                prompt_length = len(prompt) if tokens[: len(prompt)] == prompt else unscored
            if not unscored or not 0 < len(tokens) - unscored <= self.max_length:
                raise TacitError(
                    f"Cannot score {continuation[:40]!r} after {context[-40:]!r}: both need at "
                    f"least one token, and the continuation at most {self.max_length}."
                )
            cut = max(0, len(tokens) - self.max_length - 1)
            truncated += cut > 0
            yield Continuation(tokens[cut:], len(tokens) - unscored, prompt_length - cut)
        if truncated:
            log.warning(f"{truncated} requests were cut from the left to {self.max_length} tokens.")

    @property
    def _scores_as_hf(self) -> bool:
        """With nothing to pack or edit, `hf`'s own batches are the faster plain path."""
        if reason := why_not_packed(self.model):
            self._say_plain(reason)
        return bool(reason) and not self.engine.edits

    @property
    def _why_plain_generation(self) -> str | None:
        if reason := why_not_packed(self.model):
            return reason
        options = unsupported_defaults(self.model)
        return f"the model's generation config sets {', '.join(options)}" if options else None

    @cached_property
    def plain_reasons(self) -> list[str]:
        """Why some requests did not go through the engine."""
        return []

    def _say_plain(self, reason: str) -> None:
        if reason not in self.plain_reasons:
            self.plain_reasons.append(reason)
            log.warning(f"Taking the plain, slower path: {reason}.")

    def _progress(self, kind: str, unit: str, hidden: bool) -> AbstractContextManager[Progress]:
        estimate = partial(self._forecast.tell, kind) if self._forecast else None
        return progress_bar(f"Running {kind} requests", unit, hidden or self.rank != 0, estimate)
