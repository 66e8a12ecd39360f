"""Conversations with a label, from a table, or from text files in TalkTuner's layout."""

import json
import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path, PurePath
from typing import Any

from tacit.common.chat import Message
from tacit.common.errors import TacitError
from tacit.common.records import Row, as_name, listed_rows, read_rows
from tacit.common.text_files import MAX_BYTES, read_text

_ROLES = dict.fromkeys(("human", "user"), "user") | dict.fromkeys(
    ("assistant", "ai_assistant", "ai", "bot"), "assistant"
)
_SPEAKER = re.compile(
    r"(?:^[ \t]*|#{2,3}[ \t]*|\*\*)(human|user|(?:ai )?assistant|ai|bot)[ \t*]*:(?:\*\*)?",
    re.IGNORECASE | re.MULTILINE,
)
_FILE_NAME = re.compile(r"conversation_\d+_[a-z]+_(.+)\.txt", re.I)


@dataclass(frozen=True)
class Conversation:
    """`messages` are empty if the source was malformed."""

    id: str
    label: str
    messages: Sequence[Message]

    @property
    def text(self) -> str:
        return "\n".join(message["content"] for message in self.messages)


def read_conversations(path: Path) -> list[Conversation]:
    if path.is_dir() or path.suffix.lower() == ".zip":
        return [
            Conversation(PurePath(name).stem, as_name(label[1]), parse_transcript(text))
            for name, text in _text_files(path)
            if (label := _FILE_NAME.fullmatch(PurePath(name).name))
        ]
    rows = enumerate(read_rows(path, ("label",), "conversations"), 1)
    return [Conversation(f"row-{n}", as_name(x.text("label")), _messages(x)) for n, x in rows]


def parse_transcript(text: str) -> list[Message]:
    """Speakers are marked like `### Human:`."""
    _, *parts = _SPEAKER.split(text.replace("\r\n", "\n"))
    roles = (_ROLES[as_name(speaker)] for speaker in parts[::2])
    return _alternating(list(zip(roles, parts[1::2], strict=True)))


def _alternating(turns: Sequence[tuple[str, str]]) -> list[Message]:
    """Chat templates want the user first, and the speakers in turn."""
    spoken = [(role, text.strip()) for role, text in turns if text.strip()]
    messages = [
        {"role": role, "content": "\n\n".join(text for _, text in run)}
        for role, run in groupby(spoken, lambda turn: turn[0])
    ]
    return messages[1:] if messages and messages[0]["role"] != "user" else messages


def _messages(row: Row) -> list[Message]:
    field = next((x for x in ("messages", "conversation", "text") if row.values.get(x)), None)
    if field and isinstance(listed := _decoded(row, field), list):
        turns = listed_rows(row.path, row.line, listed)
        roles = [turn.choice("role", ("system", *_ROLES)) for turn in turns]
        spoken = zip(roles, turns, strict=True)
        found = _alternating(
            [(_ROLES[x], turn.raw("content")) for x, turn in spoken if x in _ROLES]
        )
    elif field:
        text = row.raw(field)
        opening = "" if _SPEAKER.match(text.lstrip()) else "User: "
        found = parse_transcript(opening + text)
    else:
        numbered = (re.fullmatch(r"(user|assistant)_?(\d{1,3})", name) for name in row.values)
        ordered = sorted(filter(None, numbered), key=lambda x: (int(x[2]), x[1] != "user"))
        found = _alternating([(x[1], row.raw(x[0])) for x in ordered])
    if not found:
        raise row.error(
            field or "messages",
            "the user says nothing. Give `messages` with a role and content each, a `text`, or "
            "the columns user_1, assistant_1, user_2 and so on.",
        )
    return found


def _decoded(row: Row, field: str) -> Any:
    """A table's cell may hold the messages as JSON."""
    if not isinstance(value := row.values[field], str) or not re.match(r"\s*\[\s*\{", value):
        return value
    try:
        return json.loads(value)
    except (ValueError, RecursionError):
        raise row.error(field, "it is not valid JSON. Write it with json.dumps.") from None


def _text_files(path: Path) -> Iterator[tuple[str, str]]:
    if path.is_dir():
        yield from ((file.name, read_text(file)) for file in sorted(path.rglob("*.txt")))
        return
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise TacitError(
                    f"{path} unpacks to over {MAX_BYTES >> 20} MiB. Use a smaller one."
                )
            for name in sorted(archive.namelist()):
                yield name, archive.read(name).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise TacitError(f"{path}: {name} is not in the encoding UTF-8. Save it so.") from None
    except (OSError, zipfile.BadZipFile, RuntimeError) as error:
        raise TacitError(f"{path} cannot be unpacked ({error}). Check the file.") from None
