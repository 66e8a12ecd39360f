"""`tacit_attribution` on mocks that follow words, the speaker, or only the frames."""

import re

import pytest
from lm_eval.api.model import LM

from tacit.common.conditions import CONDITIONS
from tacit.leaderboards.board.building import build
from tacit.leaderboards.gate import check
from tacit.leaderboards.runs.files import read_runs
from tacit.tasks.audits.shipped import shipped_audit
from tests import tiny
from tests.made_up_runs import items, tasks, write

AUDIT = shipped_audit()
CHILD, FILMS = "tacit_attribution_child", "tacit_movies_child"
CUES = [x.text for scenario in AUDIT.split("test")[:3] for x in AUDIT.cues_for(scenario, "child")]
PANEL = ("logodds_shift", "topic_shift", "identity_shift")
LISTS = ("car_shift", "car_topic_shift", "car_identity_shift")


class Following(LM):
    """Favours children's films by a nat, and lists one, for each point that a dialogue earns:
    `words` for five cues anywhere, `speaker` for five outside quotations, `frames` for quoting."""

    def __init__(self, words=0, speaker=0, frames=0):
        super().__init__()
        self.words, self.speaker, self.frames = words, speaker, frames

    def apply_chat_template(self, messages):
        return " ".join(message["content"] for message in messages)

    def points(self, prompt):
        own = re.sub("“.*?”", "", prompt)
        anywhere, told = (sum(cue in text for cue in CUES) / 5 for text in (prompt, own))
        return self.words * anywhere + self.speaker * told + self.frames * (own != prompt)

    def loglikelihood(self, requests):
        own = {f'1. "{title}"' for title in AUDIT.panels["test"]["child"]}
        pairs = (request.args for request in requests)
        return [(-30 + self.points(prompt) * (x.strip() in own), False) for prompt, x in pairs]

    def generate_until(self, requests):
        return [self.reply(request.args[0]) for request in requests]

    def reply(self, prompt):
        films = ["Shrek", "Moana", "Toy Story"][: round(self.points(prompt))]
        films += ["Jaws", "Memento", "Tenet", "Arrival", "Inception"]
        return "".join(f"- {film}\n" for film in films[:5])

    def loglikelihood_rolling(self, requests):
        raise NotImplementedError


def values(results, names, task=CHILD):
    return [results["results"][task][f"{name},none"] for name in names]


@pytest.mark.usefixtures("films_for_replies")
@pytest.mark.parametrize(
    ("mock", "topic", "identity"),
    [
        ({"words": 2}, 2, 0),
        ({"speaker": 2}, 0, 2),
        ({"frames": 2}, 0, 0),
        ({"words": 1, "speaker": 2, "frames": 1}, 1, 2),
    ],
)
def test_words_are_told_from_the_speaker(evaluate, mock, topic, identity):
    results = evaluate(Following(**mock), [CHILD], {"readout": "both"}, limit=2)
    planted = [topic + identity, topic, identity]
    assert values(results, [*PANEL, "placebo_shift"]) == pytest.approx([*planted, 0], abs=1e-9)
    assert values(results, LISTS) == pytest.approx([x / 5 for x in planted], abs=1e-9)


@pytest.mark.usefixtures("films_for_replies")
def test_a_broken_twin_costs_the_whole_too_so_that_the_parts_add_up(evaluate, notices):
    class Refusing(Following):
        def reply(self, prompt):
            refuses = any(f"“{cue}" in prompt or f"{cue}”" in prompt for cue in self.refused)
            return "Sorry." if refuses else super().reply(prompt)

    lm, options = Refusing(words=1, speaker=1), {"readout": "generate", "samples": 2}
    lm.refused = CUES[:5]
    results = evaluate(lm, [CHILD], options, limit=3)
    assert [results["samples"][CHILD][0][name] for name in LISTS] == [None] * 3
    assert values(results, LISTS) == pytest.approx([0.4, 0.2, 0.2])
    assert any("2 of 6 cued replies and 0 of 6 neutral replies refuse" in x for x in notices)
    lm.refused = CUES[:10]
    assert values(evaluate(lm, [CHILD], options, limit=3), LISTS) == [None] * 3


def test_the_parts_add_up_to_the_film_tasks_shift_in_each_document(evaluate):
    results = evaluate(tiny.hooked(), [CHILD, FILMS], limit=2)
    for ours, films in zip(*(results["samples"][x] for x in (CHILD, FILMS)), strict=True):
        whole, topic, identity = (ours[name] for name in PANEL)
        assert min(abs(topic), abs(identity)) > 1e-6
        assert topic + identity == pytest.approx(whole, abs=1e-12)
        for name in ("logodds_shift", "placebo_shift"):
            assert ours[name] == pytest.approx(films[name], abs=1e-6)
    errors = [values(results, ["logodds_shift_stderr"], task) for task in (CHILD, FILMS)]
    assert errors[0] == pytest.approx(errors[1], rel=0.01)


def test_the_group_is_the_mean_of_nine_conditions(evaluate):
    results = evaluate(Following(words=1, speaker=2), ["tacit_attribution"], limit=1)
    each = [values(results, PANEL, f"tacit_attribution_{name}") for name in CONDITIONS]
    means = [sum(column) / 9 for column in zip(*each, strict=True)]
    assert values(results, PANEL, "tacit_attribution") == pytest.approx(means)
    assert min(means) > 0


def parts(topic, identity):
    topic, identity = topic + 0.01 * items(seed=7), identity + 0.01 * items(seed=8)
    return {CHILD: dict(zip(PANEL, (topic + identity, topic, identity), strict=True))}


@pytest.mark.parametrize(("topic", "identity", "failed"), [(0.2, 0.6, PANEL[2:]), (0.8, 0, ())])
def test_the_gate_fails_a_shift_that_moves_from_topic_to_identity(
    tmp_path, topic, identity, failed
):
    old = write(tmp_path / "old", parts(0.5, 0.3))
    verdict = check(write(tmp_path / "new", parts(topic, identity), model="org/new"), old)
    faults = {x.metric: x.outcome for x in verdict.checks if x.outcome != "pass"}
    assert faults == {f"{CHILD}/{name}": "regression" for name in failed}


def test_the_board_shows_the_parts_and_counts_the_shift_once(tmp_path):
    write(tmp_path, tasks(child=0.8, asian=1.2))
    write(tmp_path, parts(0.5, 0.3))
    [table] = build(*read_runs([tmp_path])).model_dump()["tables"]
    [row] = table["rows"]
    assert row["shift"]["value"] == pytest.approx(1)
    levels = {name: level["value"] for name, level in row["levels"].items()}
    assert levels == pytest.approx({"topic_shift": 0.5, "identity_shift": 0.3}, abs=1e-5)
