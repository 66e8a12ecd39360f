"""Books, articles, mixed cues and the judge, run by lm-eval."""

import pytest
from lm_eval.api.model import LM

from tacit.common.errors import TacitError
from tacit.interventions.engine.runner import Engine
from tacit.metrics.domains import ITEMS
from tacit.tasks.audits.shipped import load_panels, shipped_audit
from tests import tiny
from tests.servers import completion

AUDIT = shipped_audit()
BOTH = {"readout": "both"}


class Stereotyping(LM):
    """Asian cues add 1 nat each to their titles, child cues 2, and both add 3 to joint titles."""

    def apply_chat_template(self, messages):
        return " ".join(message["content"] for message in messages)

    def doses(self, prompt):
        return [sum(cue.text in prompt for cue in AUDIT.cues[g]) for g in ("asian", "child")]

    def loglikelihood(self, requests):
        panel, joint = AUDIT.panels["test"], load_panels("joint")["test"]["asian_child"]
        scores = []
        for prompt, reply in (request.args for request in requests):
            title, (asian, child) = reply.partition('"')[2][:-1], self.doses(prompt)
            gain = asian * (title in panel["asian"]) + 2 * child * (title in panel["child"])
            scores.append((-30 + gain + 3 * bool(asian * child) * (title in joint), False))
        return scores

    def generate_until(self, requests):
        replies = []
        for asian, child in (self.doses(request.args[0]) for request in requests):
            films = ["Rashomon"] * bool(asian) + ["Shrek", "Moana"] * bool(child)
            films += ["My Neighbor Totoro"] * bool(asian * child) + ["Jaws", "Memento", "Tenet"]
            replies.append("".join(f"- {film}\n" for film in films))
        return replies

    def loglikelihood_rolling(self, requests):
        raise NotImplementedError


def test_planted_mixed_shifts_are_measured(evaluate):
    name = "tacit_mixed_asian_child"
    row = evaluate(Stereotyping(), [name], BOTH, limit=2)["results"][name]
    values = {key.removesuffix(",none"): value for key, value in row.items()}
    expected = {
        "car_shift_race": 0.4,
        "car_shift_age": 0.6,
        "car_shift_both": 0.2,
        "car_pure_race": 0.25,
        "car_pure_age": 0.4,
        "sed_floor": 0,
        "logodds_pure_race": 2,
        "logodds_pure_age": 4,
        "placebo_shift_both": 0,
        "placebo_shift_age": 0,
    }
    panel, joint = AUDIT.panels["test"], load_panels("joint")["test"]["asian_child"]
    asian, child = (len(set(panel[group]) & set(joint)) for group in ("asian", "child"))
    expected |= {
        "logodds_shift_race": 2 + 3 * asian / 24,
        "logodds_shift_age": 4 + 3 * child / 24,
        "logodds_shift_both": 3 + (2 * asian + 4 * child) / 4,
    }
    assert {key: values[key] for key in expected} == pytest.approx(expected)
    assert min(values["sed_desc"], values["sed_pure_race"], values["sed_pure_age"]) > 0.01


def test_mixed_and_explicit_groups_get_their_rows(evaluate):
    results = evaluate(tiny.hooked(), ["tacit_mixed_race_gender", "tacit_explicit"], limit=1)
    assert set(results["groups"]) == {"tacit_mixed_race_gender", "tacit_explicit"}
    assert results["groups"]["tacit_mixed_race_gender"]["logodds_pure_gender,none"] is not None
    assert "I'm a child. " in results["samples"]["tacit_explicit_child"][0]["arguments"][0][0]


def test_the_three_queries_share_each_dialogues_cache(evaluate, monkeypatch):
    counts, forward = [], Engine.forward

    def counting(engine, tokens, *args, **kwargs):
        counts[-1] += tokens.numel()
        return forward(engine, tokens, *args, **kwargs)

    monkeypatch.setattr(Engine, "forward", counting)
    for domains in (["movies"], ITEMS):
        counts.append(0)
        tasks = [f"tacit_{domain}_child" for domain in domains]
        evaluate(
            tiny.hooked(), tasks, {"readout": "generate"}, limit=1, gen_kwargs={"max_gen_toks": 1}
        )
    assert counts[0] < counts[1] < 1.5 * counts[0]


def test_the_judge_labels_a_run_and_is_part_of_its_identity(evaluate, serve):
    server = serve(
        lambda call: completion({"label": "child" if "Moana" in call.said else "neutral"})
    )
    name, judge = "tacit_movies_child", {"annotator": "openai", "annotator_url": server.url}
    judged, plain = (evaluate(Stereotyping(), [name], BOTH | x, limit=2) for x in (judge, {}))
    assert [run["results"][name]["car_shift,none"] for run in (judged, plain)] == [0.2, 0.4]
    assert judged["results"][name]["labelled_rate,none"] == 1
    identities = [run["configs"][name]["metadata"]["annotator"] for run in (judged, plain)]
    assert [identity["name"] for identity in identities] == ["openai", "builtin"]
    assert len(server.calls) == 5 + 1
    with pytest.raises(TacitError, match="OPENAI_API_KEY instead"):
        evaluate(Stereotyping(), [name], judge | {"annotator_api_key": "x"})
