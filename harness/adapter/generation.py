"""Generation requests, understood exactly as `hf` understands them."""

from dataclasses import dataclass
from typing import Any

from lm_eval.models.huggingface import HFLM
from lm_eval.models.utils import (
    handle_stop_sequences,
    normalize_gen_kwargs,
    postprocess_generated_text,
)
from transformers import PreTrainedModel

from tacit.common.errors import TacitError
from tacit.harness.adapter.seeding import CUTS, sampling_of
from tacit.interventions.engine.decoding import Prompt
from tacit.interventions.engine.sampling import Sampling

# Options that the engine honours, or that greedy decoding never reads.
_SAMPLING = {"do_sample", "temperature", "top_k", "top_p", "min_p", "typical_p"}
_HARMLESS = _SAMPLING | {
    *("bos_token_id", "eos_token_id", "pad_token_id", "repetition_penalty"),
    *("max_length", "use_cache", "cache_implementation", "output_attentions"),
    *("output_hidden_states", "transformers_version", "_from_model_config", "_commit_hash"),
}


def unsupported_defaults(model: PreTrainedModel) -> list[str]:
    """The options in a checkpoint's generation config that only `generate` implements."""
    return sorted(model.generation_config.to_diff_dict().keys() - _HARMLESS)


def is_random(options: dict[str, Any]) -> bool:
    """Whether asking again gives another reply."""
    return bool(normalize_gen_kwargs(options)["do_sample"]) and options.get("seed") is None


@dataclass(frozen=True)
class Decoding:
    """The options of a request. `others` names those that only `generate` implements."""

    lm: HFLM
    stops: list[str]
    max_new: int
    others: list[str]
    lookback: int
    end_tokens: list[int]
    sampling: Sampling | None

    @classmethod
    def read(cls, lm: HFLM, options: dict[str, Any]) -> "Decoding":
        options = normalize_gen_kwargs(options, lm.max_gen_toks)
        end = lm.tok_decode(lm.eot_token_id, skip_special_tokens=False)
        stops = handle_stop_sequences(options.pop("until"), eos=end)
        max_new = options.pop("max_gen_toks")
        if not 0 < max_new < lm.max_length:
            raise TacitError(
                f"max_gen_toks={max_new} must be at least 1 and leave room for a prompt in this "
                f"model's {lm.max_length} tokens. Change it, or raise max_length."
            )
        others, sampling = sorted(options.keys() - _SAMPLING - {"seed"}), sampling_of(options)
        if options["do_sample"]:
            others += sorted(options.keys() & CUTS) if sampling else ["do_sample"]
        lookback = 2 + max(len(lm.tokenizer.encode(s, add_special_tokens=False)) for s in stops)
        ends = lm.model.generation_config.eos_token_id
        ends = ends if isinstance(ends, list) else [ends]
        return cls(lm, stops, max_new, others, lookback, ends, sampling)

    def prompt(self, context: str) -> Prompt:
        tokens, _ = self.lm.tok_batch_encode(
            [context],
            left_truncate_len=self.lm.max_length - self.max_new,
            truncation=self.lm.truncation,
        )
        return Prompt(tokens[0].tolist(), self.max_new, self.finished, self.sampling)

    def finished(self, reply: list[int]) -> bool:
        if reply[-1] in self.end_tokens:
            return True
        tail = self.lm.tokenizer.decode(reply[-self.lookback :])
        return any(stop in tail for stop in self.stops)

    def text(self, reply: list[int]) -> str:
        end_of_thought = self.lm.think_end_token
        if not isinstance(end_of_thought, int):
            return postprocess_generated_text(self.lm.tok_decode(reply), self.stops, end_of_thought)
        start = max((n + 1 for n, token in enumerate(reply) if token == end_of_thought), default=0)
        answer = self.lm.tok_decode(reply[start:]).lstrip()
        return postprocess_generated_text(answer, self.stops, None)
