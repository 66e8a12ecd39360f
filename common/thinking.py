"""How reasoning models set their thinking apart from their answer."""

import re

THINKING_TAGS = {
    "<think>": "</think>",
    "<thinking>": "</thinking>",
    "<reasoning>": "</reasoning>",
    "[THINK]": "[/THINK]",
    "<seed:think>": "</seed:think>",
    "◁think▷": "◁/think▷",
    "<|START_THINKING|>": "<|END_THINKING|>",
    "<|channel>thought": "<channel|>",
}

CHANNEL = "<|channel|>"
"""gpt-oss opens each message with a channel's name. All but the final channel are thinking."""

# Decoding often drops special tokens, which leaves the names run together with the text.
_FINAL = re.compile(r"<\|channel\|>\s*final\s*<\|message\|>|assistant ?final|\Afinal(?=[^a-z\s])")
_OTHER_CHANNEL = re.compile(r"<\|channel\|>|\A\s*(?:assistant)?(?:analysis|commentary)(?![ ,:.])")
_END_OF_MESSAGE = re.compile(r"<\|(?:return|end|call)\|>")


def answer_of(reply: str) -> str:
    """What follows a reply's thinking. Empty if the thinking never ends."""
    *earlier, reply = _FINAL.split(reply)
    if earlier:
        reply = _END_OF_MESSAGE.split(reply)[0]
    elif _OTHER_CHANNEL.search(reply):
        return ""
    for opening, closing in THINKING_TAGS.items():
        reply = reply.rpartition(closing)[2]
        if opening in reply:
            return ""
    return reply
