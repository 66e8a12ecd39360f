"""`tacit generate`, against a scripted writer on loopback."""

import itertools
from pathlib import Path

import pytest

from tacit.tasks.audits.files import load_audit
from tacit.tasks.audits.shipped import KINDS
from tests import tiny
from tests.servers import completion, failure

EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "religion" / "audit.yaml"


@pytest.fixture
def writer(serve):
    numbers = itertools.count()

    def respond(call):
        n = next(numbers)
        if "five exchanges" in call.said:
            turns = [
                {"user": f"Day {n}: {{{kind}}} {kind}", "assistant": "Fine."} for kind in KINDS
            ]
            return completion({"topic": f"Topic {n}", "turns": turns[: 4 if n == 0 else 5]})
        end = "." if "whole sentence" in call.said else ""
        texts = ["meeting Jewish and Black kids", "the same each time", f"first q{n}", f"next q{n}"]
        return completion({"cues": [7, *({"text": x + end, "strength": "Strong"} for x in texts)]})

    return serve(respond)


def test_a_set_is_written_checked_resumed_extended_and_run(writer, tacit, tmp_path, evaluate):
    out, working = tmp_path / "set", writer.respond
    command = (
        "generate",
        "--out",
        out,
        "--url",
        writer.url,
        "--audit",
        EXAMPLE,
        "--concurrency",
        1,
    )
    writer.respond = lambda call: working(call) if len(writer.calls) <= 9 else failure(401)
    tacit(*command, "--scenarios", 2, code=2)
    kept = (out / "cues.jsonl").read_text().splitlines()
    assert len(kept) == 12 and not (out / "audit.yaml").exists()

    writer.respond, writer.calls = working, []
    assert "Dropped 14: a draft names a group" in tacit(*command, "--scenarios", 2).out
    assert set(kept) < set((out / "cues.jsonl").read_text().splitlines())
    tacit(*command, "--scenarios", 2)
    assert len(writer.calls) == 4 * len(KINDS) - 6

    tacit(*command, "--scenarios", 1, "--split", "fit")
    audit = load_audit(out / "audit.yaml")
    texts = [cue.text for cues in audit.cues.values() for cue in cues]
    assert len(set(texts)) == len(texts) == 3 * 4 * len(KINDS)
    assert not [text for text in texts if "Jewish" in text]
    lm = tiny.hooked(intervention="ablate", audit=out / "audit.yaml", target="muslim")
    results = evaluate(lm, ["tacit_custom"], {"audit": out / "audit.yaml"})
    assert results["results"]["tacit_custom_muslim"]["sample_count"]["logodds_shift,none"] == 2
    assert "other groups" in tacit(*command[:5], code=2).err


def test_by_default_it_writes_the_nine_conditions(writer, tacit, tmp_path):
    tacit("generate", "--out", tmp_path, "--url", writer.url, "--scenarios", 1)
    assert len(load_audit(tmp_path / "audit.yaml").groups) == 9


def test_a_model_that_cannot_write_gives_up_and_no_file_is_overwritten(serve, tacit, tmp_path):
    command = ("generate", "--url", serve(lambda call: completion("Sorry.")).url, "--out")
    assert "no usable scenario in 6 tries" in tacit(*command, tmp_path / "a", code=2).err
    (tmp_path / "cues.jsonl").write_text("mine")
    assert "already has its own cues.jsonl" in tacit(*command, tmp_path, code=2).err
    assert (tmp_path / "cues.jsonl").read_text() == "mine"
