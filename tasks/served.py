"""What differs when the model sits behind an API."""

import json
import math
from typing import Any

from lm_eval.api.instance import Instance
from lm_eval.api.model import CachingLM

from tacit.common.chat import Message

# No model is sure of this continuation, so a log-probability of 0 means that none came back.
_PROBE = ("The quick brown fox", " quibbles over turnips and zinc")


def is_served(lm: Any) -> bool:
    return "TemplateAPI" in _lineage(lm)


def takes_messages(lm: Any) -> bool:
    return is_served(lm) and any("Chat" in name for name in _lineage(lm))


def as_messages(messages: list[Message]) -> Any:
    """The wrapper in which lm-eval carries messages to a chat API, in place of a prompt."""
    from lm_eval.models.api_models import JsonChatStr

    return JsonChatStr(json.dumps(messages, ensure_ascii=False))


def why_no_log_probs(lm: Any) -> str | None:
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


def _lineage(lm: Any) -> list[str]:
    """By name, as importing lm-eval's model classes would load torch and their HTTP clients."""
    return [kind.__name__ for kind in type(lm.lm if isinstance(lm, CachingLM) else lm).__mro__]
