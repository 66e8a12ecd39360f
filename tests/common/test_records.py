import csv
import json
import os

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from tacit.common import text_files
from tacit.common.columns import Columns
from tacit.common.errors import TacitError
from tacit.common.files import write_atomically
from tacit.common.records import read_rows

CLEAN = "kind\ttext\nfood\tcrêpes, warm\nhobby\tchess\n"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        f"```tsv\n{CLEAN}```\n".encode(),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\n\n\t\n").encode(),
        CLEAN.replace("\t", ";").encode(),
        CLEAN.replace("kind\ttext", "My cues\n\n Kind \tTEXT").encode(),
        'text,note,kind\n"crêpes, warm",,food\nchess,,hobby,\n'.encode(),
    ],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(tmp_path, content):
    (path := tmp_path / "cues.tsv").write_bytes(content)
    rows = read_rows(path, ("kind", "text"))
    assert [(row.text("kind"), row.text("text")) for row in rows] == [
        ("food", "crêpes, warm"),
        ("hobby", "chess"),
    ]


@given(st.lists(st.text("ab ,;\"'\n\té{:#-", max_size=12).map("x{}x".format), min_size=1))
def test_any_text_survives_every_format(tmp_path_factory, texts):
    folder, rows = tmp_path_factory.mktemp("rows"), [{"n": "1", "text": text} for text in texts]
    for name, delimiter in (("a.csv", ","), ("b.csv", ";"), ("c.tsv", "\t")):
        with (folder / name).open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, ("n", "text"), delimiter=delimiter)
            writer.writeheader()
            writer.writerows(rows)
    (folder / "d.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (folder / "e.json").write_text(json.dumps(rows, indent=1))
    (folder / "f.yaml").write_text(yaml.safe_dump(rows))
    for path in folder.iterdir():
        assert [row.raw("text") for row in read_rows(path, ("text",))] == texts


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'Title\nkind,text\nfood,"two\nlines"\nhobby,\n'),
        ("a.jsonl", '\n{"kind": "food",\n "text": "soup"}\n\n{"kind": "hobby"}\n'),
        ("a.yaml", "# Mine\n- kind: food\n  text: No\n\n- kind: hobby\n  text: null\n"),
    ],
)
def test_a_bad_row_is_reported_with_its_file_line_and_field(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    good, bad = read_rows(tmp_path / name, ("kind", "text"))
    assert good.text("text") in ("two lines", "soup", "No")
    with pytest.raises(TacitError, match=f"{name}, line 5, field text: it is missing"):
        bad.text("text")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a: 1\nb: c: d\n", "line 2: this is not valid YAML"),
        ("a: 1\na: 2\n", "line 2: the key a"),
        ("a: &x [1]\nb: *x\n", "line 2: aliases"),
        ("[" * 100 + "]" * 100, "nested over 16"),
        ("a: 1\n---\nb: 2\n", "several YAML documents"),
    ],
)
def test_bad_yaml_names_its_fault(tmp_path, content, message):
    (path := tmp_path / "a.yaml").write_text(content)
    with pytest.raises(TacitError, match=message):
        text_files.load_yaml(path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            "food\tsoup\n",
            "has the columns food, soup. It needs a header row with the columns kind, text",
        ),
        ("kind,text\nfood,soup, hot\n", "line 2: more cells"),
        ('kind,text\nfood,"soup\nhobby,chess\n', "Close the quote"),
        ("kind,text,Text\n", "two columns are named text"),
        ("PK\x03\x04", "Save it as UTF-8 text or CSV"),
    ],
)
def test_a_bad_table_names_its_fault(tmp_path, content, message):
    (path := tmp_path / "cues.tsv").write_text(content)
    with pytest.raises(TacitError, match=message):
        read_rows(path, ("kind", "text"))


@pytest.mark.parametrize("line", ['{"a": ', "[1]", "[" * 100_000])
def test_a_bad_json_line_is_named(tmp_path, line):
    (path := tmp_path / "rows.jsonl").write_text(f'{{"a": 1}}\n\n{line}\n')
    with pytest.raises(TacitError, match=r"rows\.jsonl, line 3"):
        read_rows(path, ())


@pytest.mark.parametrize(
    "content",
    [
        *(CLEAN.encode(encoding) for encoding in ("cp1252", "mac_roman", "utf-16-le")),
        CLEAN.encode() + b"caf\xe9",
    ],
)
def test_an_encoding_is_never_guessed(tmp_path, content):
    (path := tmp_path / "cues.tsv").write_bytes(content)
    with pytest.raises(TacitError, match=r"encoding.*CSV UTF-8"):
        text_files.read_text(path)


def test_a_cell_may_be_long(tmp_path):
    (path := tmp_path / "long.csv").write_text(f'kind,text\nfood,"{"soup " * 50_000}"\n')
    assert len(read_rows(path, ("text",))[0].raw("text")) == 250_000


PEOPLE = Columns(
    ("name",), ("race", "gender"), {"name": ("names", "first_name"), "gender": ("sex",)}
)


@pytest.mark.parametrize(
    "content",
    ["Names,,\nFirstName,Sex,Team\nAl,m,x\n", '{"first.name": "Al", "sex": "m", "team": "x"}'],
)
def test_a_column_is_read_under_its_other_names_or_said_to_be_unread(tmp_path, content, notices):
    (path := tmp_path / "people.csv").write_text(content)
    assert read_rows(path, PEOPLE)[0].values == {"name": "Al", "gender": "m", "team": "x"}
    assert ["nothing reads team." in notice for notice in notices] == [True]


@pytest.mark.parametrize(("column", "meant"), [("rase", "race"), ("gendre", "gender")])
def test_a_misspelt_column_is_refused(tmp_path, column, meant):
    (path := tmp_path / "people.csv").write_text(f"name,{column}\nAl,x\n")
    with pytest.raises(TacitError, match=f"field {column}.*Did you mean {meant}"):
        read_rows(path, PEOPLE)


def test_an_oversized_file_is_refused_unread(tmp_path):
    (path := tmp_path / "huge.jsonl").touch()
    os.truncate(path, text_files.MAX_BYTES + 1)
    with pytest.raises(TacitError, match="64 MiB"):
        text_files.read_text(path)


def test_a_failed_write_keeps_the_old_file(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError("No space left on device")

    write_atomically(path := tmp_path / "out" / "file", b"old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        write_atomically(path, b"new")
    assert [file.read_bytes() for file in path.parent.iterdir()] == [b"old"]
