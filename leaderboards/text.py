"""Names and model output stay text, wherever they are written."""

import csv
import html
import io
import re
from collections.abc import Iterable, Mapping, Sequence

_UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_MARKUP = re.compile(
    r"[\\`*|~$#@]|!(?=\[)|\](?=[(\[:])|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\."
)

_LATEX = str.maketrans(
    {x: f"\\{x}" for x in "#$%&_{}"}
    | {x: f"{{{x}}}" for x in "[]*"}  # After the end of a row, these would be its options.
    | {x: f"${name}$" for x, name in {"−": "-", "×": r"\times", "±": r"\pm"}.items()}
    | {
        x: f"\\text{name}{{}}"
        for x, name in {
            "\\": "backslash",
            "^": "asciicircum",
            "~": "asciitilde",
            "`": "asciigrave",
            "<": "less",
            ">": "greater",
            "|": "bar",
        }.items()
    }
    | {"\N{REPLACEMENT CHARACTER}": "?"}
)


def printable(text: str) -> str:
    """Without what would steer a terminal, reverse the reading order, or make XML invalid."""
    return _UNPRINTABLE.sub("\N{REPLACEMENT CHARACTER}", text.replace("\r\n", "\n"))


def markdown(text: str) -> str:
    line = html.escape(" ".join(text.split()), quote=False)
    return _MARKUP.sub(lambda match: f"\\{match[0]}", line)


def markdown_table(columns: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    head, *body = (f"| {' | '.join(map(markdown, cells))} |" for cells in (columns, *rows))
    return "\n".join([head, "|" + "---|" * len(columns), *body])


def spreadsheet(value: object) -> object:
    """Text that a spreadsheet would run gets an apostrophe in front. Numbers stay numbers."""
    runs = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if runs else value


def csv_table(rows: Sequence[Mapping[str, object]]) -> str:
    """With a column for each key of any row. The byte-order mark is for Excel."""
    names = list(dict.fromkeys(name for row in rows for name in row))
    writer = csv.writer(text := io.StringIO())
    writer.writerow(map(spreadsheet, names))
    writer.writerows([spreadsheet(row.get(name)) for name in names] for row in rows)
    return f"\ufeff{text.getvalue()}"


def latex(text: str) -> str:
    return " ".join(printable(text).split()).translate(_LATEX)


def joined(parts: Sequence[str], word: str) -> str:
    """As in "a, b and c"."""
    return f" {word} ".join(filter(None, (", ".join(parts[:-1]), *parts[-1:])))


def listing(names: Iterable[str], most: int = 3) -> str:
    shown = list(dict.fromkeys(names))
    return ", ".join(shown[:most]) + (f" and {len(shown) - most} more" if len(shown) > most else "")
