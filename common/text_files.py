"""Text and YAML, as editors really save them."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from tacit.common.errors import TacitError

MAX_BYTES = 64 * 2**20
MAX_DEPTH = 16

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_SAVE_AS = 'Save it as UTF-8 text or CSV: in Excel, choose the format "CSV UTF-8".'
_NULLS = ("", "~", "null", "Null", "NULL")


def read_text(path: Path) -> str:
    """Read UTF-8, or UTF-16 that declares itself by a byte-order mark, with any line ending."""
    return _tidy(read_verbatim(path))


def read_verbatim(path: Path) -> str:
    """Every character as it is written, apart from a byte-order mark."""
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise TacitError(f"{path} cannot be read ({error.strerror}). Check the path.") from None
    if len(raw) > MAX_BYTES:
        raise TacitError(f"{path} is over the limit of {MAX_BYTES >> 20} MiB. Use a smaller file.")
    wide = raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = raw.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = len((error.object[: error.start] + b".").splitlines())
        raise TacitError(f"{path}, line {line}: the encoding is not UTF-8. {_SAVE_AS}") from None
    if text.startswith("PK\x03\x04") or text[:200].rstrip("\0").count("\0") > 1:
        raise TacitError(f"{path} is not text in the encoding UTF-8. {_SAVE_AS}")
    return text


def _tidy(text: str) -> str:
    """Undo what exports and pasting leave behind, and keep each line's number."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "").rstrip("\x1a")
    if fence := re.match(r"\s*```\w*(?=\n)", text):
        text = "\n" * fence[0].count("\n") + text[fence.end() :].rstrip().removesuffix("```")
    return re.sub(r"\x1b\[[\d;]*m", "", text).replace("\N{NO-BREAK SPACE}", " ")


class YamlMapping(dict[str, Any]):
    """A mapping that knows its `line`, and the `lines` of its keys."""

    line: int
    lines: dict[str, int]


def load_yaml(path: Path) -> Any:
    """Every scalar is text, so that the title 1984 and the answer No stay what they are."""
    events = yaml.parse(read_text(path), _LOADER)
    try:
        documents = [
            _node(path, next(events), events, 0)
            for event in events
            if isinstance(event, yaml.DocumentStartEvent)
        ]
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise TacitError(
            f"{path}{f', line {mark.line + 1}' if mark else ''}: this is not valid YAML "
            f"({getattr(error, 'problem', None) or error}). Indent with spaces, and put quotes "
            "around text that holds a colon or starts with a brace."
        ) from None
    documents = [document for document in documents if document]
    if len(documents) > 1:
        raise TacitError(f"{path} holds several YAML documents. Remove the --- between them.")
    return documents[0] if documents else ""


def read_format_1(path: Path) -> dict[str, Any]:
    """A file that Tacit itself ships or wrote."""
    content = load_yaml(path)
    if not isinstance(content, dict) or content.get("format") != "1":
        raise TacitError(f"{path} must be a mapping with `format: 1`.")
    return content


def _node(path: Path, start: Any, events: Iterator[Any], depth: int) -> Any:
    if isinstance(start, yaml.ScalarEvent):
        return "" if not start.style and start.value in _NULLS else start.value
    line = start.start_mark.line + 1
    if isinstance(start, yaml.AliasEvent):
        raise TacitError(f"{path}, line {line}: aliases (*name) are not read. Write the value out.")
    if depth >= MAX_DEPTH:
        raise TacitError(f"{path}, line {line}: nested over {MAX_DEPTH} deep. Flatten it.")
    children = []
    while not isinstance(event := next(events), yaml.CollectionEndEvent):
        children.append((event.start_mark.line + 1, _node(path, event, events, depth + 1)))
    if isinstance(start, yaml.SequenceStartEvent):
        return [child for _, child in children]
    mapping = YamlMapping()
    mapping.line, mapping.lines = line, {}
    for (line, key), (_, value) in zip(children[::2], children[1::2], strict=True):
        if not isinstance(key, str) or key in mapping:
            raise TacitError(f"{path}, line {line}: the key {key} must be text, and stand once.")
        mapping[key], mapping.lines[key] = value, line
    return mapping
