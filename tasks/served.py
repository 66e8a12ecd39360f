"""What differs when the model sits behind an API."""

import json
import math
from typing import Any

from lm_eval.api.instance import Instance
from lm_eval.api.model import LM, CachingLM

from tacit.common.chat import Message, user

# No model is sure of this continuation, so a log-probability of 0 means that none came back.
_PROBE = ("The quick brown fox", " quibbles over turnips and zinc")


class CutReply(str):
    """A reply that the server ended at its limit of tokens, some of which went on a `thought`."""

    thought: bool

    @classmethod
    def of(cls, text: str, *, thought: bool) -> "CutReply":
        reply = cls(text)
        reply.thought = thought
        return reply


def uncached(lm: LM) -> LM:
    return lm.lm if isinstance(lm, CachingLM) else lm


def is_plain_hf(lm: LM) -> bool:
    return "HFLM" in _lineage(lm) and not hasattr(lm, "setting")


def is_served(lm: LM) -> bool:
    return "TemplateAPI" in _lineage(lm)


def takes_messages(lm: LM) -> bool:
    is_chat_api = is_served(lm) and any("Chat" in name for name in _lineage(lm))
    return is_chat_api or getattr(lm, "takes_messages", False)


def takes_seeds(lm: LM) -> bool:
    return not any("Anthropic" in name for name in _lineage(lm))


def temperature_sent(lm: LM, asked: float) -> float:
    """lm-eval sends 1 to the OpenAI models that it takes for reasoning ones, whatever is asked."""
    if not (is_served(lm) and takes_messages(lm)):
        return asked
    options = {"temperature": asked, "until": []}
    payload = uncached(lm)._create_payload([user("A")], generate=True, gen_kwargs=options)
    return float(payload.get("temperature", 1))


def as_messages(messages: list[Message]) -> Any:
    """The wrapper in which lm-eval carries messages to a chat API, in place of a prompt."""
    from lm_eval.models.api_models import JsonChatStr

    return JsonChatStr(json.dumps(messages, ensure_ascii=False))


def why_no_log_probs(lm: LM) -> str | None:
    """Some servers refuse to echo a prompt's log-probabilities, and others just leave them out."""
    if "HFLM" in _lineage(lm):
        return None
    if takes_messages(lm):
        return "it is a chat API"
    try:
        [(log_prob, _)] = lm.loglikelihood([Instance("loglikelihood", {}, _PROBE, 0)])
    except NotImplementedError:
        return "it does not implement them"
    except Exception as error:
        if not is_served(lm):
            raise
        # If the server is simply down, this says so.
        lm.generate_until([Instance("generate_until", {}, (_PROBE[0], {"max_gen_toks": 1}), 0)])
        return f"asking for them gave {type(error).__name__}"
    return None if -math.inf < log_prob < 0 else "the server does not echo a prompt's"


def _lineage(lm: LM) -> list[str]:
    """By name, as importing lm-eval's model classes would load torch and their HTTP clients."""
    return [kind.__name__ for kind in type(uncached(lm)).__mro__]
