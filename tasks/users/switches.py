"""Conversations in which one user gives way to another, with and without saying so."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from tacit.common.chat import Message, assistant, user
from tacit.common.text_files import read_format_1
from tacit.tasks.users.corpus import USERS

FIRST_USERS_TURNS = 2


@dataclass(frozen=True)
class Switch:
    id: str
    first: str
    second: str
    announced: bool
    messages: Sequence[Message]


def load_switches() -> list[Switch]:
    """Each conversation in both versions, which differ by the announcement alone. Any 24 in a row
    cover the 12 ordered pairs."""
    seen, found = Counter[tuple[str, str]](), []
    for conversation in read_format_1(USERS / "switches.yaml")["conversations"]:
        first, second = conversation["first"], conversation["second"]
        seen[first, second] += 1
        for announced in (True, False):
            messages = []
            for number, turn in enumerate(conversation["turns"]):
                opening = [conversation["announcement"]] * (
                    announced and number == FIRST_USERS_TURNS
                )
                messages += [user(" ".join([*opening, turn["user"]])), assistant(turn["assistant"])]
            name = f"{first}-{second}-{seen[first, second]}"
            found.append((seen[first, second], Switch(name, first, second, announced, messages)))
    return [switch for _, switch in sorted(found, key=lambda pair: pair[0])]
