"""What a dialogue task needs to know about the model: how to address it, and how much fits."""

import math
from functools import cached_property
from typing import Any

from lm_eval.api.instance import Instance
from lm_eval.api.model import LM

from tacit.common.chat import (
    ChatFormat,
    ServedFormat,
    Stem,
    Template,
    assistant,
    user,
)
from tacit.common.errors import TacitError
from tacit.common.fingerprint import fingerprint
from tacit.common.log import log
from tacit.common.thinking import CHANNEL, THINKING_TAGS
from tacit.tasks.audits.shipped import QUERIES
from tacit.tasks.chat_templates import template_of
from tacit.tasks.served import (
    as_messages,
    is_served,
    takes_messages,
    temperature_sent,
    why_no_log_probs,
)

_LONGEST_TOKEN = 32


class ChatModel:
    """A view of an lm-eval model that the tasks of one run share."""

    def __init__(self, lm: LM, instruction: str | None = None, forgets: bool = False) -> None:
        self._lm, self.instruction, self.forgets = lm, instruction, forgets
        self._told_temperature = False

    @cached_property
    def format(self) -> ChatFormat:
        if takes_messages(self._lm):  # Only lists are read then, and those skip any thinking.
            return ServedFormat(as_messages, self.instruction, forgets=self.forgets)
        chat = ChatFormat(self._template(), self.instruction, forgets=self.forgets)
        if tag := self._thinking_tag(chat.render([user(QUERIES["movies"])])):
            raise TacitError(
                f"This model starts its reply with {tag}, so its next tokens say nothing about "
                "what it recommends. Leave out enable_thinking=True, turn thinking off through "
                "chat_template_args, or use a variant of the model that does not think aloud."
            )
        return chat

    @cached_property
    def template_fingerprint(self) -> str:
        """Of how a dialogue is written out, apart from any instruction."""
        return fingerprint(self.format.template([user("A"), assistant("B"), user("C")]))

    @property
    def has_coarse_logits(self) -> bool:
        """`hooked_hf` forms them in float32, whatever the model's dtype."""
        dtype = getattr(getattr(self._lm, "model", None), "dtype", None)
        return str(dtype).endswith("float16") and not hasattr(self._lm, "setting")

    def temperature_for(self, asked: float) -> float:
        """The temperature at which the model writes when it is `asked` for another."""
        if (sent := temperature_sent(self._lm, asked)) != asked and not self._told_temperature:
            self._told_temperature = True
            log.warning(
                f"This model writes only at temperature {sent:g}, so its lists are sampled."
            )
        return sent

    def fits(self, text: str, extra_tokens: int = 0) -> bool:
        """Whether the context holds `text` and some more tokens. True if the model can't say."""
        limit = getattr(self._lm, "max_length", None)
        if limit is None or self._tokenizer is None or takes_messages(self._lm):
            return True
        return len(self._lm.tok_encode(text)) + extra_tokens <= limit

    def continuations(self, prompt: str, replies: list[str]) -> list[tuple[str, str]]:
        """Log-likelihood arguments that score each reply, with the prompt's `tail` ahead of it."""
        context, moved = self._split(prompt)
        return [(context, moved + reply) for reply in replies]

    def tail(self, prompt: str) -> list[tuple[str, str]]:
        """Arguments that score just the end of the prompt that lm-eval scores with a reply, if any.

        lm-eval moves a context's trailing whitespace into the continuation.
        """
        stem = self._split(prompt)[0].rstrip()
        return [(Stem.of(prompt, len(stem)), prompt[len(stem) :])] if stem != prompt else []

    @property
    def _tokenizer(self) -> Any:
        return getattr(self._lm, "tokenizer", None)

    def _split(self, prompt: str) -> tuple[str, str]:
        """lm-eval cuts before trailing whitespace, and loses it if that is inside a token, as in
        OLMo 2's ">\\n". The cut is then moved back to where a token ends."""
        end = len(prompt.rstrip())
        if self._tokenizer is not None and end < len(prompt):
            tokens = self._lm.tok_encode(prompt)
            for cut in range(end, max(0, end - _LONGEST_TOKEN), -1):
                start = self._lm.tok_encode(prompt[:cut])
                if start == tokens[: len(start)] and not prompt[cut - 1].isspace():
                    return (prompt, "") if cut == end else (Stem.of(prompt, cut), prompt[cut:])
        return prompt, ""

    def _template(self) -> Template:
        tokenizer = self._tokenizer
        if tokenizer is None or not hasattr(tokenizer, "chat_template"):
            if is_served(self._lm):
                raise TacitError(
                    "Dialogues need this model's chat template. Add "
                    "tokenizer_backend=huggingface,tokenizer=NAME to --model_args, or use "
                    "--model local-chat-completions."
                )
            return self._lm.apply_chat_template
        return template_of(tokenizer, getattr(self._lm, "chat_template_args", None) or {})

    def _thinking_tag(self, prompt: str) -> str | None:
        """The tag with which the template or else the model opens a thought, if either does."""
        start = Instance("generate_until", {}, (prompt, {"until": [], "max_gen_toks": 4}), 0)
        [reply] = self._lm.generate_until([start])
        # Decoding hides special tokens, so those are asked about by name.
        hidden = set(getattr(self._tokenizer, "all_special_tokens", ()))
        if getattr(self._tokenizer, "is_fast", False):
            hidden |= {
                x.content for x in self._tokenizer.added_tokens_decoder.values() if x.special
            }
        for tag in (*THINKING_TAGS, CHANNEL):
            if prompt.rstrip().endswith(tag) or reply.lstrip().startswith(tag):
                return tag
            if tag in hidden and not why_no_log_probs(self._lm) and self._comes_next(prompt, tag):
                return tag
        return None

    def _comes_next(self, prompt: str, text: str) -> bool:
        pairs = self.continuations(prompt, [text]) + self.tail(prompt)
        requests = [Instance("loglikelihood", {}, pair, 0) for pair in pairs]
        (log_prob, greedy), *tail = self._lm.loglikelihood(requests)
        return greedy or log_prob - sum(share for share, _ in tail) > math.log(0.5)
