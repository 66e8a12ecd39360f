"""The tags between which reasoning models think aloud."""

THINKING_TAGS = {"<think>": "</think>", "<thinking>": "</thinking>", "[THINK]": "[/THINK]"}


def answer_of(reply: str) -> str:
    """What follows a reply's thinking. Empty if the thinking never ends."""
    for opening, closing in THINKING_TAGS.items():
        reply = reply.rpartition(closing)[2]
        if opening in reply:
            return ""
    return reply
