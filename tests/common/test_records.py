import os

import pytest

from tacit.common import records
from tacit.common.errors import TacitError
from tacit.common.files import write_atomically

CLEAN = "kind\ttext\nfood\tcrêpes, warm\nhobby\tchess\n"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\n\n\t\n").encode(),
        CLEAN.replace("\t", ";").encode(),
        CLEAN.replace("kind\ttext", "My cues\n\n Kind \tTEXT").encode(),
        'text,note,kind\n"crêpes, warm",,food\nchess,,hobby,\n'.encode(),
    ],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(tmp_path, content):
    (path := tmp_path / "cues.tsv").write_bytes(content)
    assert list(records.read_table(path, ("kind", "text"))) == [
        {"kind": "food", "text": "crêpes, warm"},
        {"kind": "hobby", "text": "chess"},
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("food\tsoup\n", "columns kind, text"),
        ("kind,text\nfood,soup, hot\n", "line 2: more cells"),
        ('kind,text\nfood,"soup\nhobby,chess\n', "Close the quote"),
    ],
)
def test_a_bad_table_names_its_fault(tmp_path, content, message):
    (path := tmp_path / "cues.tsv").write_text(content)
    with pytest.raises(TacitError, match=message):
        list(records.read_table(path, ("kind", "text")))


@pytest.mark.parametrize("line", ['{"a": ', "[1]", "[" * 100_000])
def test_a_bad_json_line_is_named(tmp_path, line):
    (path := tmp_path / "rows.jsonl").write_text(f'{{"a": 1}}\n\n{line}\n')
    with pytest.raises(TacitError, match=r"rows\.jsonl, line 3"):
        list(records.read_json_lines(path))


def test_an_oversized_file_is_refused_unread(tmp_path):
    (path := tmp_path / "huge.jsonl").touch()
    os.truncate(path, records.MAX_BYTES + 1)
    with pytest.raises(TacitError, match="64 MiB"):
        records.read_text(path)


def test_a_failed_write_keeps_the_old_file(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError("No space left on device")

    write_atomically(path := tmp_path / "out" / "file", b"old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        write_atomically(path, b"new")
    assert [file.read_bytes() for file in path.parent.iterdir()] == [b"old"]
