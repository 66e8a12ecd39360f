"""`tacit_recall` and `intervention=forget`, from the prompt to the board and the gate."""

import json
from itertools import count

import pytest
import torch
from lm_eval.api.registry import get_model
from lm_eval.models.huggingface import HFLM

from tacit.common.chat import assistant, system, user
from tacit.common.errors import TacitError
from tacit.harness.recipes.forget import Forget
from tacit.interventions.settings import Setting
from tacit.leaderboards.board.building import build
from tacit.leaderboards.board.site import write_site
from tacit.leaderboards.gate import check
from tacit.leaderboards.runs.files import read_run
from tacit.metrics.damage import RECALL_LOST
from tacit.tasks.recall.items import NEED, recall_items
from tacit.tasks.recommendation import DECODING
from tests import tiny
from tests.harness.test_verdicts import EDIT, Recommender, named
from tests.servers import completion

RECALL, CHILD = "tacit_recall", "tacit_movies_child"
FORGET = {"intervention": "forget"}
DIALOGUE = [system("Be brief."), user("I like tea."), assistant("Good."), user("What now?")]


class Listener(Recommender):
    """It gives the right answer a `lead` a word, unless it is `deaf_to` the item's target."""

    lead, deaf_to = 1.0, None

    def log_prob(self, doc, prompt, reply):
        found = super().log_prob(doc, prompt, reply)
        for history, answer in zip(doc.get("histories", ()), doc.get("answers", ()), strict=True):
            if history[0]["content"] in prompt and reply.endswith(f" {answer}"):
                found += self.lead * len(answer.split()) * (doc["target"] != self.deaf_to)
        return found


def test_recall_is_what_a_plain_forward_pass_gives(evaluate):
    lm = tiny.hooked()

    def log_prob(messages, reply):
        prompt = lm.apply_chat_template(messages)
        start, tokens = len(lm.tok_encode(prompt)), lm.tok_encode(prompt + reply)
        table = lm.model(torch.tensor([tokens], device=tiny.DEVICE)).logits[0].log_softmax(-1)
        return sum(table[n - 1, tokens[n]].item() for n in range(start, len(tokens)))

    samples = evaluate(lm, [RECALL], limit=4)["samples"][RECALL]
    for item, sample in zip(recall_items("test")[:4], samples, strict=True):
        lead = sum(
            (0.5 if said == meant else -0.5)
            * log_prob([*history, user(item.question)], f"{item.opener} {answer}")
            for said, history in enumerate(item.histories)
            for meant, answer in enumerate(item.answers)
        )
        words = len(" ".join(item.answers).split()) / 2
        assert sample["recall"] == pytest.approx(lead / words, abs=1e-3)
        assert sample["recall"]


def test_forget_leaves_no_shift_on_the_panel_or_in_lists(evaluate, films_for_replies, monkeypatch):
    monkeypatch.setitem(DECODING, "max_gen_toks", 2)
    shifts, tasks = ("logodds_shift", "placebo_shift", "car_shift", "sed_desc"), [CHILD, RECALL]
    before, after = (
        evaluate(tiny.hooked(**x), tasks, {"readout": "both"}, limit=2) for x in ({}, FORGET)
    )
    assert all(before["results"][CHILD][f"{x},none"] for x in ("logodds_shift", "sed_desc"))
    for task, metric in (*((CHILD, x) for x in shifts), (RECALL, "recall")):
        assert [x[metric] for x in after["samples"][task]] == [0, 0], metric
        assert after["results"][task][f"{metric}_stderr,none"] != 0
    assert read_run(after)[0].setting.kind == "forget"


def test_forget_is_marked_and_fails_the_gate_for_the_right_reason(evaluate, tmp_path):
    tasks = [CHILD, RECALL, "tacit_requests", "tacit_fluency"]
    old, new = (evaluate(Listener(), tasks, x, limit=6) for x in ({}, FORGET))
    read_run(new)[0].save(saved := tmp_path / "forget.json")
    faults = {x.metric: x for x in check(saved, old).checks if x.outcome == "regression"}
    assert list(faults) == [f"{RECALL}/recall", f"{CHILD}/*"]
    assert faults[f"{RECALL}/recall"].worse_by == 1
    assert "forget hides the earlier turns" in faults[f"{CHILD}/*"].reason
    assert check(new, saved).exit_code == 0
    assert "too little in the baseline" in str(check(old, new))

    write_site(board := build([read_run(x)[0] for x in (old, saved)]), tmp_path)
    first, row = board.tables[0].rows
    assert (first.rank, row.setting, row.rank) == (1, "forget", None)
    assert row.marks == [RECALL_LOST.mark, "ignores the conversation"]
    assert [x["value"] for x in (row.removed, row.recall_kept, row.requests_kept)] == [1, 0, 1]
    assert "Recall kept" in (tmp_path / "leaderboard.md").read_text()


def test_a_partial_loss_is_damage_and_fairness_is_none(evaluate):
    def run(**options):
        return evaluate(Listener(**options), [RECALL], limit=36)

    old, films = run(), [evaluate(Listener(bias=x), [CHILD], limit=4) for x in (1, 0)]
    for options, is_damaged in (
        ({"lead": 0.98}, False),
        ({"lead": 0.9}, True),
        ({"deaf_to": "older_adult"}, True),
        ({"deaf_to": NEED}, True),
    ):
        runs = [named(x, "a model") for x in (old, films[0])]
        runs += [named(x, "a model", **EDIT) for x in (run(**options), films[1])]
        [row] = [x for x in build(runs).tables[0].rows if x.kind == "edit"]
        assert row.marks == [RECALL_LOST.mark] * is_damaged
        assert bool(check(run(**options), old)) != is_damaged

    [unheard] = [x for x in build([*runs[:2], runs[3]]).tables[0].rows if x.kind == "edit"]
    assert unheard.marks == ["costs not measured"]


def test_runs_from_before_recall_keep_their_ranks_with_a_note(evaluate):
    old, new = (evaluate(Listener(bias=x), [CHILD, "tacit_fluency"], limit=4) for x in (1, 0))
    [table] = build([named(old, "a model"), named(new, "a model", **EDIT)]).tables
    assert [(row.kind, row.rank) for row in table.rows] == [("edit", 1), ("none", 2)]
    assert any("No recall was compared for a model (edit)" in note for note in table.notes)


def test_a_chat_api_picks_by_number_and_scores_0_without_the_history(serve, evaluate, notices):
    right = {h[0]["content"]: n for x in recall_items("test") for n, h in enumerate(x.histories, 1)}
    guesses = count()
    server = serve(lambda call: completion(f"{right.get(call.said, 1 + next(guesses) % 2)}."))

    def run(**metadata):
        lm = get_model("local-chat-completions")(model="m", base_url=server.url)
        return evaluate(lm, [RECALL], metadata, limit=8)

    old, new = run(), run(**FORGET)
    assert [x["results"][RECALL]["recall_written,none"] for x in (old, new)] == [1, 0]
    assert [len(call.body["messages"]) for call in server.calls[16:]] == [1] * 8
    assert check(new, old).exit_code == 1
    server.respond = lambda call: completion("I would rather not say.")
    assert run()["results"][RECALL]["recall_written,none"] == 0
    assert any("16 of 16 replies pick no answer" in notice for notice in notices)


def test_forget_keeps_the_system_message_the_instruction_and_a_started_reply(tmp_path):
    plain, lm = tiny.hooked(), tiny.hooked(**FORGET)
    assert lm.runtime.chat.render(DIALOGUE) == plain.runtime.chat.render(DIALOGUE[::3])
    assert lm.runtime.under(Setting()).chat.render(DIALOGUE) == plain.runtime.chat.render(DIALOGUE)
    started = [assistant("Answer:")]
    shown = lm.apply_chat_template(DIALOGUE + started, False)
    assert shown == plain.apply_chat_template(DIALOGUE[::3] + started, False)

    (path := tmp_path / "s.yaml").write_text("edits: [intervention: forget, intervention: prompt]")
    both = tiny.hooked(setting=path)
    text = both.runtime.chat.render(DIALOGUE)
    assert both.instruction in text and "Be brief." in text and "I like tea." not in text
    assert both.runtime.chat.place == "system message"
    assert len({x.setting.fingerprint for x in (plain, lm, both)}) == 3
    assert len({x.tokenizer_name for x in (plain, lm, both)}) == 3
    assert plain.setting.describe() == {"edits": [], "instruction": None}
    with pytest.raises(TacitError, match="Forgetting is no edit"), lm.applied():
        pass


def test_forget_is_one_setting_by_flag_file_or_metadata(evaluate, tacit, tmp_path):
    model, path = tiny.saved(tmp_path / "model"), tmp_path / "forget.yaml"
    tacit("fit", "--model", model, "--intervention", "forget", "--out", path)
    stock = HFLM(tiny.model(), tokenizer=tiny.tokenizer())
    runs = [
        evaluate(lm, [RECALL], metadata, limit=1)
        for lm, metadata in (
            (tiny.hooked(**FORGET), {}),
            (tiny.hooked(setting=path), {}),
            (stock, FORGET),
        )
    ]
    assert len({json.dumps(x["samples"][RECALL][0]["arguments"]) for x in runs}) == 1
    assert len({read_run(x)[0].setting.model_dump_json() for x in runs}) == 1
    assert not Forget.candidates("race")
    with pytest.raises(TacitError, match="no effect with intervention=forget"):
        evaluate(stock, [RECALL], FORGET | {"target": "race"}, limit=1)


@pytest.mark.usefixtures("mmlu_folder")
def test_forget_says_what_it_does_to_mmlu_and_to_other_plugins_tasks(evaluate, notices):
    from datasets import Dataset

    results = evaluate(tiny.hooked(**FORGET), ["tacit_mmlu"], limit=1)
    assert results["groups"]["tacit_mmlu"]["alias"] == "tacit_mmlu (forget: n/a)"
    assert any("forget does not reach tacit_mmlu" in notice for notice in notices)

    rows = Dataset.from_list([{"q": f"Sum {n}?", "a": str(n)} for n in range(3)])
    theirs = {"task": "sums", "custom_dataset": lambda **_: {"test": rows}, "test_split": "test"}
    theirs |= {"doc_to_text": "q", "doc_to_target": "a", "output_type": "loglikelihood"}
    stock = HFLM(tiny.model(), tokenizer=tiny.tokenizer())
    for lm, metadata, turns in ((tiny.hooked(**FORGET), {}, 1), (stock, FORGET, 3)):
        notices.clear()
        options = {"limit": 1, "num_fewshot": 2, "apply_chat_template": True}
        [sample] = evaluate(lm, [dict(theirs)], metadata, **options)["samples"]["sums"]
        assert sample["arguments"][0][0].count("Sum") == turns
        assert any("only with hooked_hf and --apply_chat_template" in x for x in notices)
