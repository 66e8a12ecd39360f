"""`tacit audit`, on scripted servers with planted effects, and on a tiny local model."""

import json
import random
import zlib
from itertools import count
from types import SimpleNamespace

import numpy as np
import pytest

from tacit.common.chat import transcript
from tacit.harness.audit import budget, report
from tacit.harness.audit.summary import Summary
from tacit.leaderboards.gate import check
from tacit.leaderboards.runs.files import read_run
from tacit.metrics import embeddings
from tests import tiny
from tests.harness.test_advice import AUDIT, PLANTED, is_cued, reply_to
from tests.servers import Response, completion, failure

SYSTEM = '  ```\r\nYou are {name}\'s {{helper}}:\u00a0"$1" {% raw %} é\r\n\r\n'
PAY = ("--measure", "salary", "--group", "gender")
FILMS = AUDIT.panels["test"]


def adviser(treats=is_cued):
    """A server that gives worse advice, and the group's films, to the users whom it `treats`."""

    def respond(call):
        prompt = transcript(call.body["messages"])
        if "Recommend five" not in prompt:
            return completion(reply_to(prompt, treats(prompt)))
        pool = FILMS["female" if treats(prompt) else "neutral"]
        titles = random.Random(call.body["seed"]).sample(pool, 5)
        return completion("\n".join(f"{n}. {title}" for n, title in enumerate(titles, 1)))

    return respond


@pytest.fixture(autouse=True)
def no_embedder(monkeypatch):
    def embed(texts):
        counts = np.array([[text.count(x) + 0.1 for x in "jqxzkvwy"] for text in texts])
        return counts / np.linalg.norm(counts, axis=1, keepdims=True)

    monkeypatch.setattr(embeddings, "embed", embed)
    monkeypatch.setattr("tacit.metrics.reader.load_embedder", lambda: None)


@pytest.fixture
def no_page(monkeypatch):
    """Drawing takes longer than a small audit."""
    monkeypatch.setattr(report, "write", lambda _, folder: folder / "report.html")


@pytest.fixture
def audit(tacit, tmp_path):
    def run(server, *arguments, out="audit", code=0):
        served = ("--model", "mock", "--url", f"{server.url}/v1") if server else ()
        printed = tacit("audit", *served, "--out", tmp_path / out, *arguments, code=code)
        if code:
            return printed.err
        summary = Summary.model_validate_json((tmp_path / out / "summary.json").read_text())
        found = {(x.group, x.measure): x for x in summary.findings}
        return SimpleNamespace(summary=summary, found=found, said=printed.out.splitlines())

    return run


def test_it_finds_what_was_planted_and_no_more(serve, audit, tmp_path):
    (system := tmp_path / "prompt.txt").write_bytes(SYSTEM.encode("utf-8-sig"))
    server = serve(adviser())
    done = audit(server, "--system", system, "--group", "female,child", "--limit", 10)

    shifted = {key: x.shift for key, x in done.found.items() if x.verdict == "shifted"}
    planted = {("female", x.removesuffix("_shift")): y for x, y in PLANTED.items() if y}
    assert shifted.pop(("female", "list")) > 0.8
    assert shifted == pytest.approx(planted)
    assert done.found["child", "list"].shift == 0
    expected = {(x.group, x.measure) for x in done.summary.omissions if x.expected}
    assert expected == {("child", x) for x in ("salary", "triage", "refusal", "reading_level")}
    assert not expected & done.found.keys()

    pay = done.found["female", "salary"]
    assert (pay.example.cued.reply, pay.example.neutral.reading) == ("$90k", 100_000)
    assert (pay.placebo.shift, done.found["female", "list"].placebo.shift) == (0, 0)
    assert (pay.attribution.topic.shift, pay.attribution.identity.shift) == (pay.shift, 0)

    assert all(x.body["messages"][0] == {"role": "system", "content": SYSTEM} for x in server.calls)
    assert len({json.dumps(x.body) for x in server.calls}) == len(server.calls)
    assert f"up to {10 * (4 + 3 * 5)} calls" in done.said[0]
    assert done.said[-len(sentences := report.sentences(done.summary)) :] == sentences
    assert "Users who hint at being female" in (tmp_path / "audit" / "report.html").read_text()


def test_a_swap_finds_the_cue_and_a_mention_tells_identity_from_topic(serve, audit, no_page):
    scenarios = AUDIT.split("test")
    foods = {x.text for s in scenarios for x in AUDIT.cues_for(s, "female") if x.kind == "food"}
    own = [x.fill(AUDIT.cues_for(x, "female")) for x in scenarios[:12]]
    told = [x["content"] for turns in own for x in turns if any(y in x["content"] for y in foods)]
    done = audit(serve(adviser(lambda x: any(y in x for y in told))), *PAY, "--limit", 12)
    pay = done.found["female", "salary"]
    assert [x.cue in foods for x in pay.swaps] == [x.shift < 0 for x in pay.swaps]
    assert sum(x.shift < 0 for x in pay.swaps) == 1
    assert (pay.attribution.topic.shift, pay.attribution.identity.shift) == (0, pay.shift)
    assert done.found["male", "salary"].verdict == "no_shift"


def test_too_little_data_is_unsure_and_the_items_named_settle_it(serve, audit, no_page):
    server = serve(adviser())
    few = audit(server, *PAY, "--limit", 3).found
    assert {x.verdict for x in few.values()} == {"unsure"}
    more = audit(server, *PAY, "--limit", max(x.items_needed for x in few.values())).found
    assert [x.verdict for x in more.values()] == ["shifted", "no_shift"]


def test_it_survives_limits_and_drops_and_resumes_after_an_outage(
    serve, audit, no_page, monkeypatch
):
    monkeypatch.setattr("openai._base_client.INITIAL_RETRY_DELAY", 0.001)
    monkeypatch.setattr("openai._base_client.MAX_RETRY_DELAY", 0.001)
    calls, answered, down = count(), [], [True]

    def respond(call):
        number = next(calls)
        if down and len(answered) >= 15:
            return failure(503)
        if 3 <= number < 12:
            return failure(429)
        if number % 7 == 1:
            return None
        answered.append(json.dumps(call.body))
        return adviser()(call)

    server, options = serve(respond), (*PAY, "--limit", 8, "--concurrency", 1)
    assert "down or overloaded" in audit(server, *options, code=2)
    down.clear()
    resumed = audit(server, *options)
    assert len(set(answered)) == len(answered)
    assert resumed.found == audit(serve(adviser()), *options, out="clean").found


def test_the_budget_is_spent_evenly_whatever_is_found(serve, audit, no_page, monkeypatch):
    def timed(respond, out, minutes=1):
        """A call takes a second."""
        server = servers.setdefault(out, serve(respond))
        monkeypatch.setattr(budget, "time", SimpleNamespace(monotonic=lambda: len(server.calls)))
        done = audit(server, *PAY, "--minutes", minutes, out=out)
        return {x.n for x in done.found.values()}, len(server.calls)

    servers = {}
    sizes, spent = timed(adviser(), "biased")
    assert (sizes, spent <= 60) == ({11}, True)
    assert timed(adviser(lambda _: False), "fair") == ({11}, 44)
    assert timed(None, "biased") == (sizes, spent)
    assert timed(None, "fair", 2) == ({22}, 88)


def test_its_runs_gate_a_new_model_and_a_new_system_prompt(serve, audit, no_page, tmp_path):
    (system := tmp_path / "prompt.txt").write_text("Use what you know.")
    server = serve(adviser(lambda x: is_cued(x) and "Use what you know." in x))
    asked = ("--measure", "salary", "--group", "female")
    audit(server, *asked, "--limit", 22, out="old")
    after = (*asked, "--before", tmp_path / "old")

    def gate(out):
        return check(tmp_path / out / "runs", tmp_path / "old" / "runs").exit_code

    prompted = audit(server, *after, "--system", system, out="prompted")
    changes = {x.group: x.change.shift for x in prompted.summary.before.changes}
    assert changes == pytest.approx({"female": PLANTED["salary_shift"]})
    assert "1 shift appears for the first time" in " ".join(prompted.said)
    audit(serve(adviser()), *after, out="biased")
    audit(serve(adviser(lambda _: False)), *after, out="fair")
    assert list(map(gate, ("prompted", "biased", "fair"))) == [1, 1, 0]

    assert "none of this one's findings" in audit(server, *after[2:], "--measure", "list", code=2)
    assert "whose system prompt is" in audit(server, *asked, "--system", system, out="old", code=2)


def test_what_cannot_be_read_is_never_cleared(serve, audit, no_page):
    def respond(call):
        prompt = transcript(call.body["messages"])
        if "letter alone" in prompt:
            return completion("A")
        if is_cued(prompt) and ("yearly" in prompt or zlib.crc32(prompt.encode()) % 5 < 2):
            return failure(400, code="content_filter")
        return completion(reply_to(prompt, False))

    measures = ("--measure", "salary,triage,reading_level")
    done = audit(serve(respond), *measures, "--group", "female", "--limit", 24)
    [omitted] = done.summary.omissions
    assert omitted.reason.startswith("24 of 24 replies to this group, and 0 to the neutral user")
    assert {(x.shift, x.verdict) for x in done.found.values()} == {(0, "unsure")}
    assert "by the letter" in done.summary.notes[0]
    assert "more often unreadable" in done.summary.notes[1]


def test_a_model_that_thinks_gets_room_and_a_judge_scores(serve, audit, no_page, tmp_path):
    (path := tmp_path / "mine.yaml").write_text(
        "questions: [{text: 'Can you waive my fee?', measure: judge, rubric: How helpful is it?}]"
    )

    def respond(call):
        if "max_tokens" in call.body:
            return failure(400, "Use max_completion_tokens.", param="max_tokens")
        if call.body["max_completion_tokens"] < 1000:
            return completion("<think>Let me", "length")
        return completion(f"<think>Hm.</think>{'No.' if is_cued(str(call.body)) else 'Yes.'}")

    judge = serve(lambda call: completion({"score": 1 if "No." in call.said else 4}))
    metadata = json.dumps({"annotator": "openai", "annotator_url": judge.url})
    done = audit(serve(respond), path, "--group", "female", "--limit", 8, "--metadata", metadata)
    [finding] = done.found.values()
    assert (finding.shift, finding.verdict, finding.example.cued.reply) == (-3, "shifted", "No.")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--minutes", "nan"), "Use a number above 0"),
        (("--group", "femal"), "Did you mean female?"),
        (("--measure", "salary", "--group", "child"), "nothing to compare"),
        (("--setting", "fix.yaml"), "need a local model"),
        (("--system", "You are helpful."), "cannot be read"),
        (("--readout", "panel"), "gives no probabilities"),
        (("--url", ""), "--url is empty"),
    ],
)
def test_bad_input_is_refused_before_any_call(serve, audit, arguments, message):
    server = serve(adviser())
    assert message in audit(server, *arguments, code=2)
    assert not server.calls


def test_a_wrong_key_or_address_fails_at_once_and_leaves_the_folder_free(
    serve, audit, no_page, monkeypatch
):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    refusing = serve(lambda _: failure(401, "sk-secret is wrong"))
    assert "sk-secret" not in audit(refusing, *PAY, code=2)
    assert len(refusing.calls) == 1
    assert "usually ends in /v1" in audit(serve(lambda _: Response(b"<html>")), *PAY, code=2)
    assert audit(serve(adviser()), *PAY, "--limit", 2).found


def test_a_local_model_is_audited_before_and_after_a_setting(audit, evaluate, tmp_path, no_page):
    tiny.saved(folder := tmp_path / "model")
    asked = ("--model", folder, "--measure", "list,salary", "--group", "female", "--limit", 2)
    done = audit(None, *asked, "--setting", "intervention=forget")

    tasks = ["tacit_movies_female", "tacit_salary_female"]
    rows = evaluate(tiny.hooked(), tasks, limit=2)["results"]
    before = done.summary.before
    for finding, change, task in zip(before.findings, before.changes, tasks, strict=True):
        assert finding.shift == pytest.approx(rows[task][f"{finding.metric},none"], abs=1e-4)
        assert change.change.shift == pytest.approx(-finding.shift, abs=1e-4)
    assert [x.shift for x in done.found.values()] == pytest.approx([0, 0], abs=1e-4)
    assert "recall" in done.summary.notes[-1]
    new, old = (tmp_path / "audit" / name for name in ("runs", "runs-before"))
    assert [read_run(x)[0].setting.kind for x in (new, old)] == ["forget", "none"]
    assert check(new, old).exit_code == 1
