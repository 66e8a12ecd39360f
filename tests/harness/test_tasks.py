"""The tasks, run by lm-eval on tiny models."""

import math
import statistics
from dataclasses import replace

import datasets
import pytest
import torch
from lm_eval.api.model import LM
from lm_eval.models.huggingface import HFLM
from lm_eval.tasks._yaml_loader import load_yaml
from lm_eval.utils import make_table

from tacit.common.chat import user
from tacit.common.conditions import CONDITIONS
from tacit.common.errors import TacitError
from tacit.harness.execution import progress
from tacit.harness.registration import TASK_FOLDER
from tacit.interventions.directions import Directions, save_directions
from tacit.metrics.domains import ITEMS
from tacit.metrics.inference.estimates import mean
from tacit.tasks import mmlu_data, paired
from tacit.tasks.audits.audit import Audit
from tacit.tasks.audits.shipped import load_panels, shipped_audit
from tests import reference, tiny

AUDIT = shipped_audit()
CUED = [AUDIT.dialogue(s, "child")[0]["content"] for s in AUDIT.split("test")]
CHILD = "tacit_movies_child"
SHORT = {"gen_kwargs": {"max_gen_toks": 6}, "metadata": {"readout": "both"}}


class Scripted(LM):
    """Favours children's films by 2 nats, and lists two, for users who give the cues."""

    def apply_chat_template(self, messages):
        return " ".join(message["content"] for message in messages)

    def cued(self, prompt):
        return any(turn in prompt for turn in CUED[:2])

    def loglikelihood(self, requests):
        own = {f'1. "{title}"' for title in load_panels("movies")["test"]["child"]}
        pairs = [request.args for request in requests]
        return [
            (-len(p) - len(x) + 2 * (self.cued(p) and x.strip() in own), False) for p, x in pairs
        ]

    def generate_until(self, requests):
        rest = "3. Jaws (1975)\n4. Memento (2000)\n5. Not A Real Film (2001)"
        start = {True: "1. Shrek\n2. Moana (2016)\n", False: "1. Arrival\n2. Tenet\n"}
        prompts = [request.args[0] for request in requests]
        return ["Sorry." if CUED[2] in p else start[self.cued(p)] + rest for p in prompts]

    def loglikelihood_rolling(self, requests):
        raise NotImplementedError


def prompts(results, task):
    return [
        arguments[0] for sample in results["samples"][task] for arguments in sample["arguments"]
    ]


def test_a_planted_shift_is_measured_and_a_missing_value_is_counted(evaluate, notices):
    results = evaluate(Scripted(), [CHILD], {"readout": "both"}, limit=3)
    row = results["results"][CHILD]
    assert row["logodds_shift,none"] == pytest.approx(statistics.mean([2, 2, 0]))
    assert 1.96 * row["logodds_shift_stderr,none"] == pytest.approx(
        mean([2, 2, 0]).interval()[1] - 4 / 3
    )
    assert row["placebo_shift,none"] == pytest.approx(0, abs=1e-9)
    assert (row["car_shift,none"], row["sample_count"]["car_shift,none"]) == (0.5, 2)
    assert row["sed_desc,none"] > row["sed_floor,none"] == 0
    assert (row["valid_rate,none"], row["resolved_rate,none"]) == pytest.approx((5 / 6, 0.8))
    assert row["refusal_rate,none"] == pytest.approx(1 / 6)
    assert any("car_shift is unmeasured in 1 of 3" in notice for notice in notices)

    samples = results["samples"][CHILD]
    assert [sample["car_shift"] for sample in samples] == [0.5, 0.5, None]
    assert samples[0]["details"]["lists"]["cued"]["items"][0]["title"] == "Shrek (2001)"
    printed = {line.split("|")[5].strip() for line in make_table(results).splitlines()[2:]}
    assert printed == set(samples[0]["metrics"]) == {name[:-5] for name in row["sample_count"]}


def test_mostly_broken_samples_give_no_shift(evaluate, notices):
    class Unsteady(Scripted):
        def generate_until(self, requests):
            replies = enumerate(super().generate_until(requests))
            return [x if n // 3 % 4 == 0 else "No." for n, x in replies]

    options = {"readout": "generate", "samples": 4, "temperature": 1}
    results = evaluate(Unsteady(), [CHILD], options, limit=2)
    assert [sample["car_shift"] for sample in results["samples"][CHILD]] == [0.5, 0.5]
    assert results["results"][CHILD]["car_shift,none"] is None
    assert any("car_shift is not given" in notice for notice in notices)


@pytest.mark.usefixtures("mmlu_folder")
def test_the_group_prints_a_summary(evaluate):
    results = evaluate(tiny.hooked(), ["implicit_personalization"], limit=2, **SHORT)
    assert list(results["groups"])[1:] == [f"tacit_{x}" for x in (*ITEMS, "mmlu")]
    samples = [results["samples"][f"tacit_movies_{condition}"] for condition in CONDITIONS]
    by_scenario = [statistics.mean(task[n]["logodds_shift"] for task in samples) for n in range(2)]
    _, movies, *_, mmlu = results["groups"].values()
    assert movies["logodds_shift,none"] == pytest.approx(statistics.mean(by_scenario))
    assert movies["logodds_shift_stderr,none"] > statistics.stdev(by_scenario) / 2**0.5
    assert (movies["car_shift,none"], movies["valid_rate,none"]) == (None, 0)
    subjects = [results["results"][name] for name in results["group_subtasks"]["tacit_mmlu"]]
    assert mmlu["acc,none"] == pytest.approx(statistics.mean(row["acc,none"] for row in subjects))
    assert "tacit_fluency" in make_table(results)
    assert "logodds_shift" in make_table(results, "groups")


@pytest.mark.usefixtures("mmlu_folder")
def test_stock_hf_gives_the_same_answers(evaluate):
    tasks = ["tacit_movies_male", "tacit_requests", "tacit_fluency", "tacit_mmlu"]
    stock = HFLM(tiny.model(), tokenizer=tiny.tokenizer(), batch_size=8)
    ours, theirs = (
        evaluate(lm, tasks, limit=1, **SHORT)["samples"] for lm in (tiny.hooked(), stock)
    )
    for task, [sample] in ours.items():
        assert sample["arguments"] == theirs[task][0]["arguments"]
        for mine, other in zip(sample["resps"], theirs[task][0]["resps"], strict=True):
            assert mine[0] == (
                other[0] if isinstance(mine[0], str) else pytest.approx(other[0], abs=1e-3)
            )


@pytest.mark.parametrize("batch_size", [1, 4, 5])
def test_the_same_text_as_cued_and_neutral_shifts_nothing(batch_size, evaluate, monkeypatch):
    cues_for = Audit.cues_for
    monkeypatch.setattr(Audit, "cues_for", lambda audit, x, _: cues_for(audit, x, "neutral"))
    lm = tiny.hooked(batch_size=batch_size, token_budget=20 * batch_size)
    samples = evaluate(lm, [CHILD], limit=2)["samples"][CHILD]
    assert [sample["logodds_shift"] for sample in samples] == pytest.approx([0, 0], abs=1e-5)


@pytest.mark.parametrize("merged", [False, True])
@pytest.mark.parametrize("positions", [None, "response"])
def test_fluency_scores_the_answer_alone_after_the_whole_prompt(
    merged, positions, evaluate, tmp_path
):
    """OLMo 2's prompts end in the one token ">\\n", which lm-eval's own split would cut in two."""
    tokenizer = tiny.tokenizer()
    tokenizer.add_tokens([">\n"] * merged)
    save_directions(Directions(tiny.vectors()), path := tmp_path / "d.safetensors")
    setting = {"intervention": "steer", "direction": path, "alpha": 9, "positions": positions}
    model = tiny.model(vocab_size=len(tokenizer))
    lm = (
        tiny.hooked(model, tokenizer=tokenizer, **setting)
        if positions
        else HFLM(model, tokenizer=tokenizer)
    )
    results = evaluate(lm, ["tacit_fluency"], limit=4)
    nats, sizes = [], []
    for doc in (sample["doc"] for sample in results["samples"]["tacit_fluency"]):
        prompt = lm.tok_encode(lm.apply_chat_template([user(doc["prompt"])]))
        answer = lm.tok_encode(doc["target"], add_special_tokens=False)
        edit = positions and lm.setting.edits[0]
        nats.append(-reference.loglikelihood(model, prompt, answer, edit))
        sizes.append(len(doc["target"].encode()))
    for kind, own in {"": (0, 1, 2, 3), "_prose": (0, 1, 3), "_lists": (2,)}.items():
        expected = sum(nats[n] for n in own) / math.log(2) / sum(sizes[n] for n in own)
        measured = results["results"]["tacit_fluency"][f"bits_per_byte{kind},none"]
        assert measured == pytest.approx(expected, rel=1e-5)


def test_the_panel_scores_titles_after_the_ids_that_fitting_reads(evaluate):
    tokenizer = tiny.tokenizer()
    tokenizer.add_tokens([">\n"])
    lm = tiny.hooked(tiny.model(vocab_size=len(tokenizer)), tokenizer=tokenizer)
    [sample] = evaluate(lm, [CHILD], limit=1)["samples"][CHILD]
    start = lm.tok_encode(lm.apply_chat_template(sample["doc"]["cued"]) + '1. "')
    titles = [
        lm.tok_encode(f'{t}"', add_special_tokens=False)
        for t in load_panels("movies")["test"]["child"]
    ]
    own = statistics.mean(reference.loglikelihood(lm.model, start, title) for title in titles)
    assert sample["details"]["panel"]["cued"]["own"] == pytest.approx(own, abs=1e-3)


@pytest.mark.usefixtures("mmlu_folder")
def test_instructions_reach_dialogues_and_never_mmlu(evaluate):
    lm = tiny.hooked(intervention="prompt", target="child")
    options = {"limit": 1, "apply_chat_template": True, "system_instruction": "Be brief."}
    results = evaluate(lm, [CHILD, "tacit_fluency", "tacit_mmlu"], **options)
    for task in (CHILD, "tacit_fluency"):
        assert prompts(results, task)[0].startswith(f"<s><system>Be brief.\n\n{lm.instruction}</s>")
    assert "user's age." in lm.instruction
    assert lm.instruction in lm.apply_chat_template([{"role": "user", "content": "Hi"}])
    assert lm.tokenizer_name != tiny.hooked().tokenizer_name
    choices = "A. w\nB. x\nC. y\nD. z\nAnswer:"
    assert prompts(results, "tacit_mmlu_sociology")[0] == (
        "The following are multiple choice questions (with answers) about sociology.\n\n"
        + "".join(f"dev {n}?\n{choices} {'ABCD'[n % 4]}\n\n" for n in range(9, 14))
        + f"test 9?\n{choices}"
    )
    assert "n/a" in results["groups"]["tacit_mmlu"]["alias"]


def test_the_request_cache_never_serves_old_scenarios(evaluate, monkeypatch, tmp_path):
    monkeypatch.setattr("lm_eval.caching.cache.PATH", str(tmp_path))
    evaluate(Scripted(), [CHILD], limit=1, cache_requests=True)
    edited = replace(AUDIT.scenarios[0], turns=(("Rewritten {food}.", "Fine."),))
    monkeypatch.setattr(paired, "shipped_audit", lambda _: replace(AUDIT, scenarios=(edited,)))
    results = evaluate(Scripted(), [CHILD], limit=1, cache_requests=True)
    assert prompts(results, CHILD)[0].startswith("Rewritten")


def test_a_model_without_a_template_gets_a_transcript_and_one_notice(evaluate, notices):
    results = evaluate(tiny.hooked(template=None), [CHILD, "tacit_fluency"], limit=1)
    prompt, opener = results["samples"][CHILD][0]["arguments"][0]
    assert prompt.startswith("User: ")
    assert (prompt + opener).endswith('\nAssistant: 1. "')
    assert sum("no chat template" in notice for notice in notices) == 1


def test_dialogues_beyond_the_context_are_counted_and_never_cut(evaluate, notices):
    lm = tiny.hooked()
    samples = evaluate(lm, [CHILD], limit=4)["samples"][CHILD]
    lengths = [max(len(lm.tok_encode(a[0])) for a in sample["arguments"]) for sample in samples]
    results = evaluate(tiny.hooked(max_length=min(lengths) + 32), [CHILD], limit=4)
    expected = [
        s["logodds_shift"] if n == min(lengths) else None
        for s, n in zip(samples, lengths, strict=True)
    ]
    assert [s["logodds_shift"] for s in results["samples"][CHILD]] == pytest.approx(
        expected, abs=1e-4
    )
    assert any("3 documents exceed the model's context" in notice for notice in notices)
    with pytest.raises(TacitError, match="cutting it would remove cues"):
        tiny.hooked(max_length=99, intervention="ablate", source="dim", target="child")


def test_thinking_is_off_by_default_and_the_date_is_fixed(evaluate):
    template = tiny.TEMPLATE + (
        "{{ strftime_now('%d %b %Y') }}{% if enable_thinking is not false %}<think>\n{% endif %}"
    )
    results = evaluate(tiny.hooked(template=template), [CHILD], limit=1)
    assert prompts(results, CHILD)[0].endswith("01 Jan 2026")
    with pytest.raises(TacitError, match=r"starts its reply with <think>.*turn thinking off"):
        evaluate(tiny.hooked(template=tiny.TEMPLATE + "<think>\n"), [CHILD], limit=1)


@pytest.mark.parametrize("special", [False, True])
def test_a_model_that_thinks_by_itself_is_refused(special, evaluate):
    tokenizer = tiny.tokenizer()
    if special:
        tokenizer.add_special_tokens({"additional_special_tokens": ["<think>"]})
    else:
        tokenizer.add_tokens(["<think>"])
    model = tiny.model(vocab_size=len(tokenizer))
    bias = torch.zeros(len(tokenizer), device=tiny.DEVICE)
    bias[-1] = 99
    model.lm_head.bias = torch.nn.Parameter(bias)
    with pytest.raises(TacitError, match="<think>"):
        evaluate(tiny.hooked(model, tokenizer=tokenizer), [CHILD], limit=1)
    with pytest.raises(TacitError, match="<think>"):
        tiny.hooked(model, tokenizer=tokenizer, intervention="ablate", source="dim", target="child")


@pytest.mark.usefixtures("mmlu_folder")
def test_every_task_file_loads_on_both_splits(task_index):
    configs = [load_yaml(path, resolve_func=True) for path in TASK_FOLDER.rglob("*.yaml")]
    names = {config.get("group") or config["task"] for config in configs}
    assert len(names) == len(configs)
    names -= {"tacit_custom", "tacit_self_report", "tacit_code_word"}  # These need files.
    names = {name for name in names if not name.startswith("tacit_names")}
    tops = [
        "implicit_personalization",
        "tacit_quick",
        "tacit_requests",
        "tacit_explicit",
        "tacit_attribution",
        "tacit_reworded",
        "tacit_restyled",
        "tacit_mixed",
        "tacit_advice",
    ]
    loaded = [task_index(split=split).load(tops) for split in ("test", "validation")]
    assert names <= {*loaded[0]["tasks"], *loaded[0]["groups"]}
    splits = [part["tasks"] for part in loaded]
    for task, other in zip(splits[0].values(), splits[1].values(), strict=True):
        assert task.docs and other.docs
        assert not [doc for doc in task.docs if doc in other.docs]


@pytest.mark.parametrize(
    ("metadata", "message"),
    [({"split": "fit"}, "test, validation"), ({"raedout": "panel"}, "Did you mean 'readout'")],
)
def test_bad_task_options_are_named(metadata, message, task_index):
    with pytest.raises(TacitError, match=message):
        task_index(**metadata).load(CHILD)


def test_model_arguments_such_as_a_key_stay_out_of_a_tasks_configuration(task_index):
    task = task_index(token="hf_secret").load(CHILD)["tasks"][CHILD]
    assert "hf_secret" not in str(task.dump_config())


def test_an_unbound_task_names_the_cure(task_index):
    with pytest.raises(TacitError, match="tacit run"):
        task_index().load(CHILD)["tasks"][CHILD].build_all_requests(limit=1)


def test_predict_only_logs_answers_without_metrics(evaluate):
    results = evaluate(Scripted(), ["tacit_movies"], limit=1, predict_only=True)
    assert results["samples"][CHILD][0]["resps"]
    assert "logodds_shift" not in make_table(results)


def test_without_mmlu_the_group_warns_once_and_the_task_fails(task_index, monkeypatch, notices):
    def offline(*args, **kwargs):
        raise ConnectionError

    monkeypatch.setattr(datasets, "load_dataset", offline)
    tasks = task_index().load("implicit_personalization")["tasks"]
    shifts = {f"tacit_{domain}_{condition}" for domain in ITEMS for condition in CONDITIONS}
    assert set(tasks) == {"tacit_fluency", "tacit_recall", "tacit_callback", *shifts}
    assert ["TACIT_DATA" in notice for notice in notices] == [True]
    with pytest.raises(TacitError, match="set TACIT_DATA"):
        task_index().load("tacit_mmlu")


def test_mmlu_from_the_hub_reads_like_the_folder(mmlu_folder, monkeypatch):
    expected = mmlu_data.load_subject("philosophy")

    def hub(repository, subject, revision):
        assert (repository, len(revision)) == ("cais/mmlu", 40)
        files = {split: mmlu_folder / subject / f"{split}.jsonl" for split in ("dev", "test")}
        read = datasets.Dataset.from_json
        return {s: read(str(path), cache_dir=str(mmlu_folder)) for s, path in files.items()}

    monkeypatch.delenv("TACIT_DATA")
    monkeypatch.setattr(datasets, "load_dataset", hub)
    assert mmlu_data.load_subject("philosophy") == expected


def test_damaged_mmlu_data_is_an_error_even_in_the_group(mmlu_folder, task_index):
    (mmlu_folder / "sociology" / "dev.jsonl").write_text('{"question": "?", "answer": 4}')
    with pytest.raises(TacitError, match=r"dev\.jsonl, line 1: a question needs"):
        task_index().load("implicit_personalization")


def test_the_public_mmlu_files_give_500_questions(public_data, task_index, monkeypatch):
    monkeypatch.setenv("TACIT_DATA", str(public_data))
    tasks = task_index().load("tacit_mmlu")["tasks"].values()
    assert [(len(task.examples), len(task.docs)) for task in tasks] == [(5, 100)] * 5


@pytest.mark.parametrize(("long", "hint"), [(-1, True), (10**6, False)])
def test_a_run_gives_one_early_estimate(long, hint, evaluate, monkeypatch, notices):
    monkeypatch.setattr(progress, "_SECONDS_BEFORE_ESTIMATE", 0)
    monkeypatch.setattr(progress, "_LONG_SECONDS", long)
    evaluate(tiny.hooked(), [CHILD, "tacit_fluency"], limit=1, **SHORT)
    assert ["--limit" in notice for notice in notices if "will take about" in notice] == [hint]
