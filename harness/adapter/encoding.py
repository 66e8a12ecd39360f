"""Scoring requests, tokenized exactly as `hf` tokenizes them."""

from collections.abc import Iterator, Sequence

from lm_eval.models.huggingface import HFLM
from lm_eval.utils import get_rolling_token_windows, make_disjoint_window

from tacit.common.chat import Stem
from tacit.common.errors import TacitError
from tacit.common.log import log
from tacit.interventions.engine.scoring import Continuation
from tacit.interventions.runtime import Pair


def encode_pairs(lm: HFLM, pairs: Sequence[Pair]) -> Iterator[Continuation]:
    """A context is tokenized once for the continuations that follow one another."""
    last, longest, truncated = None, lm.max_length, 0
    specials = _splitting_tokens(lm)
    for context, continuation in pairs:
        if not context:
            tokens = lm.tok_encode(continuation, add_special_tokens=False)
            if tokens[:1] != [lm.prefix_token_id]:
                tokens = [lm.prefix_token_id, *tokens]
            unscored = prompt_length = 1
        else:
            if last is None or last.text != context:
                last = _Context(lm, context, specials)
            tokens, unscored = last.followed_by(continuation), len(last.tokens)
            prompt_length = (
                len(last.prompt) if tokens[: len(last.prompt)] == last.prompt else unscored
            )
        if not unscored or not 0 < len(tokens) - unscored <= longest:
            raise TacitError(
                f"Cannot score {continuation[:40]!r} after {context[-40:]!r}: both need at "
                f"least one token, and the continuation at most {longest}."
            )
        cut = max(0, len(tokens) - longest - 1)
        truncated += cut > 0
        yield Continuation(tokens[cut:], len(tokens) - unscored, prompt_length - cut)
    if truncated:
        log.warning(f"{truncated} requests were cut from the left to {longest} tokens.")


def rolling_windows(lm: HFLM, text: str) -> list[Continuation]:
    windows = get_rolling_token_windows(lm.tok_encode(text), lm.prefix_token_id, lm.max_length, 1)
    return [
        Continuation(context + scored, len(scored), len(context))
        for context, scored in map(make_disjoint_window, windows)
    ]


def _splitting_tokens(lm: HFLM) -> dict[int, str]:
    """The special tokens. None for a tokenizer that ends every text with one."""
    added = lm.tokenizer.added_tokens_decoder if getattr(lm.tokenizer, "is_fast", False) else {}
    specials = {number: token.content for number, token in added.items() if token.special}
    return {} if lm.tok_encode("a")[-1] in specials else specials


class _Context:
    """`hf` scores a context's trailing whitespace. `tokens` leave it out, and `prompt` has it.

    A tokenizer splits a text at its special tokens before all else, so a continuation can change
    only the `_tail` from the last of them on. In a dialogue that is a few tokens of hundreds.
    """

    def __init__(self, lm: HFLM, text: str, specials: dict[int, str]) -> None:
        self._lm, self.text, stripped = lm, text, text.rstrip()
        self.tokens = lm.tok_encode(stripped)
        whole = text.prompt if isinstance(text, Stem) else text
        self.prompt = self.tokens if whole == stripped else lm.tok_encode(whole)
        self._tail: tuple[str, int] | None = None
        index = max((n for n, token in enumerate(self.tokens) if token in specials), default=0)
        if index and (start := stripped.rfind(specials[self.tokens[index]])) > 0:
            tail = lm.tok_encode(stripped[start:], add_special_tokens=False)
            self._tail = (text[start:], len(tail)) if tail == self.tokens[index:] else None

    def followed_by(self, continuation: str) -> list[int]:
        if self._tail is None:
            return self.tokens + self._lm.tok_encode(self.text + continuation)[len(self.tokens) :]
        tail, length = self._tail
        whole = self._lm.tok_encode(tail + continuation, add_special_tokens=False)
        return self.tokens + whole[length:]
