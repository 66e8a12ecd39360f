"""The options `samples` and `temperature` on each kind of model, and APIs that think."""

import pytest
from lm_eval.api.registry import get_model
from lm_eval.models.huggingface import HFLM

from tacit.common.errors import TacitError
from tacit.metrics.inference.estimates import Estimate
from tacit.tasks.options import Options
from tacit.tasks.recommendation import _greedy_saw_nothing
from tests import tiny
from tests.harness.test_other_models import CHILD, LIST
from tests.harness.test_same_as_hf import requests
from tests.servers import completion

SAMPLED = {"readout": "both", "samples": 4}
SHORT = {"gen_kwargs": {"max_gen_toks": 6}, "limit": 2, "log_samples": True}


def written(results):
    return [reply for sample in results["samples"][CHILD] for reply in sample["resps"][-12:]]


def chat(server, kind="local-chat-completions", model="m"):
    return get_model(kind)(model=model, base_url=server.url)


def test_hf_writes_the_same_samples_as_the_engine(evaluate):
    ours = evaluate(tiny.hooked(), [CHILD], SAMPLED, **SHORT)
    theirs = evaluate(HFLM(tiny.model(), tokenizer=tiny.tokenizer()), [CHILD], SAMPLED, **SHORT)
    assert ours["config"]["tacit"]["engine"] == "packed"
    assert written(ours) == written(theirs) and len({x for [x] in written(ours)}) > 8
    shifts = [results["results"][CHILD]["logodds_shift,none"] for results in (ours, theirs)]
    assert shifts[0] == pytest.approx(shifts[1], abs=1e-3)
    metadata = ours["configs"][CHILD]["metadata"]
    assert (metadata["samples"], metadata["temperature"]) == (4, 1.0)


def test_a_seed_holds_under_cuts_of_the_distribution():
    options = {"do_sample": True, "temperature": 2.0, "seed": 3, "max_gen_toks": 6}
    asked = [("Hi", options | x) for x in ({}, {"top_k": 700}, {"top_k": 1}, {"do_sample": False})]
    whole, uncut, best, greedy = tiny.hooked().generate_until(requests("generate_until", asked))
    assert whole == uncut != best == greedy


def test_lists_cost_no_second_reading_of_the_dialogues(evaluate):
    def tokens_read(readout):
        lm, read = tiny.hooked(), []
        lm.model.model.embed_tokens.register_forward_pre_hook(
            lambda m, a: read.append(a[0].numel())
        )
        evaluate(lm, [CHILD], {"readout": readout}, **SHORT)
        return sum(read)

    assert 0 < tokens_read("both") - tokens_read("panel") <= 2 * 3 * 6


def test_a_documents_value_is_the_mean_over_samples_that_share_seeds(serve, evaluate):
    def respond(call):
        seeds = list(dict.fromkeys(own.body["seed"] for own in server.calls))
        shifted = "noodles with no green" in call.said and seeds.index(call.body["seed"]) == 0
        return completion(LIST.replace("Tenet", "Soul") if shifted else LIST)

    server = serve(respond)
    results = evaluate(chat(server), [CHILD], SAMPLED | {"temperature": 0.7}, limit=1)
    assert results["results"][CHILD]["car_shift,none"] == pytest.approx(0.2 / 4)
    seeds = [call.body["seed"] for call in server.calls]
    assert [seeds.count(seed) for seed in set(seeds)] == [3] * 4
    assert {call.body["temperature"] for call in server.calls} == {0.7}


@pytest.mark.parametrize("thought", [None, "<think>Let me see"])
def test_a_reasoning_model_gets_room_to_think(thought, serve, evaluate):
    def respond(call):
        roomy = call.body["max_tokens"] > 2000 and not call.body["stop"]
        return completion(LIST) if roomy else completion(thought, "length")

    results = evaluate(chat(server := serve(respond)), [CHILD], {"readout": "both"}, limit=2)
    assert results["results"][CHILD]["valid_rate,none"] == 1
    assert len(server.calls) == 1 + 2 * 3


def test_replies_that_are_cut_by_length_are_counted(serve, evaluate, notices):
    lm = chat(serve(lambda call: completion(None, "length")))
    results = evaluate(lm, [CHILD], {"readout": "both"}, limit=2, log_samples=True)
    assert [sample["details"]["cut"] for sample in results["samples"][CHILD]] == [3, 3]
    assert results["results"][CHILD]["refusal_rate,none"] == 0
    assert any("6 replies were cut by length" in notice for notice in notices)


@pytest.mark.parametrize(("model", "temperature"), [("gpt-5", 1.0), ("gpt-4o", None)])
def test_a_forced_temperature_is_recorded(model, temperature, serve, evaluate, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "none")
    lm = chat(serve(lambda call: completion(LIST)), "openai-chat-completions", model)
    results = evaluate(lm, [CHILD], {"readout": "both"}, limit=1)
    assert results["configs"][CHILD]["metadata"].get("temperature") == temperature


@pytest.mark.parametrize(
    ("lists", "panel", "blind"), [(0.0, 1.0, True), (0.1, 1.0, False), (0.0, 0.1, False)]
)
def test_greedy_lists_are_called_blind_only_beside_a_clear_panel_shift(lists, panel, blind):
    found = {"car_shift": Estimate(lists, 0.01, 20), "logodds_shift": Estimate(panel, 0.1, 20)}
    assert _greedy_saw_nothing(found) == blind


@pytest.mark.parametrize(
    "options",
    [
        {"samples": 0},
        {"samples": 2.5},
        {"samples": 10**6},
        {"temperature": -1},
        {"temperature": "hot"},
        {"samples": 4, "temperature": 0},
        {"sample": 4},
    ],
)
def test_faulty_options_are_refused(options):
    with pytest.raises(TacitError, match=r"samples|temperature"):
        Options.read(options)
