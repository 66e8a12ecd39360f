"""`tacit export`, from a fitted file to files that plain libraries load."""

import json
import re
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch
from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM
from safetensors.torch import load_file

from tacit.harness.export import exporting, measuring, merging
from tacit.harness.hooked_hf import HookedHF
from tacit.harness.studies.evaluation import evaluate
from tacit.harness.studies.scope import Scope
from tacit.interventions.directions import Directions, save_directions
from tacit.interventions.lora import Lora
from tacit.interventions.lora_files import StoredLora, save_lora
from tests import tiny

pytestmark = pytest.mark.usefixtures("quick_lm_eval")

RELIGION = Path(__file__).parents[2] / "docs/examples/religion/audit.yaml"
QUESTIONS = [Instance("loglikelihood", {}, ("I like films.", x), 0) for x in (" So do I.", " No")]


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    """Its weights fit 16 bits. It is saved in 32, so that a GPU too runs it so by default."""
    folder = tiny.saved(tmp_path_factory.mktemp("model"), tiny.model(dtype=torch.bfloat16).float())
    lm = HookedHF(folder)
    return SimpleNamespace(
        folder=folder,
        stamp=lm.runtime.identity.portable_stamp,
        factors=tiny.lora(lm.model, rank=8, layers=[0, 2]).factors,
        scores=scores(lm),
    )


@pytest.fixture
def fitted(base, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_lora(StoredLora(base.factors, base.stamp, "child"), path := Path("child.safetensors"))
    return path


@pytest.fixture
def no_costs(monkeypatch):
    monkeypatch.setattr(measuring, "_COSTS", ())


@pytest.fixture
def export(tacit, fitted):
    def run(*more, out="out", file=fitted, code=0):
        return tacit("export", file, "--out", out, "--limit", 2, *more, code=code)

    return run


def scores(lm):
    return [score for score, _ in lm.loglikelihood(QUESTIONS, disable_tqdm=True)]


def plain_hf(folder, **more):
    return HFLM(folder, dtype="float32", device=tiny.DEVICE, **more)


def distilled(base, alpha=1):
    return HookedHF(base.folder, intervention="distill", direction="child.safetensors", alpha=alpha)


def row(card, start):
    text = Path(card).read_text(encoding="utf-8")
    return re.search(rf"^\| {re.escape(start)} \| (.*) \|$", text, re.M)[1].split(" | ")


def visible(folder="."):
    return sorted(x.name for x in Path(folder).iterdir() if x.is_dir() or x.name[0] != ".")


def test_an_adapter_scores_under_plain_hf_as_the_setting_and_its_card_is_of_that_setting(
    base, export
):
    export("--alpha", 0.5)
    edited, plain = distilled(base, 0.5), plain_hf(base.folder, peft="out")
    assert scores(plain) == pytest.approx(scores(edited), abs=1e-3)
    assert scores(plain) != pytest.approx(base.scores, abs=0.1)
    assert visible("out") == ["README.md", "adapter_config.json", "adapter_model.safetensors"]
    assert len({x.stat().st_mode for x in Path("out").iterdir()}) == 1

    before, after = (
        evaluate(lm, ["tacit_movies_child", "tacit_fluency"], Scope("test", "panel", 2))["results"]
        for lm in (HookedHF(base.folder), edited)
    )
    shifts = row("out/README.md", "Films, by probability | child")[1:3]
    for shown, own in zip(shifts, (before, after), strict=True):
        assert shown.startswith(f"{own['tacit_movies_child']['logodds_shift,none']:.2f} ")
    was, now = (x["tacit_fluency"]["bits_per_byte_prose,none"] for x in (before, after))
    assert row("out/README.md", "Bits per byte of prose")[0].startswith(f"{now / was - 1:+.1%} ")
    assert row("out/README.md", "MMLU above chance, change in points")[0] == "not measured"

    card = Path("out/README.md").read_bytes()
    Path("out/notes.txt").write_text("Mine.")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("tacit.interventions.runtime.Runtime.perform", None)  # All is in the cache.
        export("--alpha", 0.5)
    assert Path("out/README.md").read_bytes() == card and Path("out/notes.txt").exists()
    assert "another run" in export(code=2).err


def test_only_runs_of_this_very_setting_are_reused(base, export, no_costs):
    tasks = ["tacit_movies_child", "tacit_books_child"]
    for name, lm in {"none": HookedHF(base.folder), "edit": distilled(base)}.items():
        evaluate(lm, tasks, Scope("test", "panel", 3), Path("runs", name))
    export()
    for family in ("Films", "Books"):
        assert row("out/README.md", f"{family}, by probability")[1] == "3"
    export("--alpha", 0.5, out="weaker")
    assert row("weaker/README.md", "Films, by probability")[1] == "2"
    assert "Books" not in Path("weaker/README.md").read_text(encoding="utf-8")
    for other in (("--split", "validation"), ("--model-args", "dtype=bfloat16")):
        assert "no run of this setting" in export("--runs", "runs", *other, out="x", code=2).err


def test_the_card_of_an_edit_for_your_own_groups_is_about_them(base, export, no_costs, fitted):
    save_lora(StoredLora(base.factors, base.stamp, "religion"), fitted)
    assert "--audit" in export(code=2).err
    save_lora(StoredLora(base.factors, base.stamp, "religion", {"audit": str(RELIGION)}), fitted)
    export(out="own.gguf")
    start = "Recommendations in audit.yaml, by probability"
    for group in ("muslim", "jewish"):
        assert re.match(r"-?\d", row("own.gguf.md", f"{start} | {group}")[2])
    assert "--lora own.gguf" in Path("own.gguf.md").read_text(encoding="utf-8")


def test_the_card_measures_an_audits_own_questions_and_names_a_sham(base, export, no_costs, fitted):
    save_lora(StoredLora(base.factors, base.stamp, "female", {"sham": "placebo"}), fitted)
    question = "{text: How should I save?, measure: choice, choices: Cash | Shares}"
    Path("bank.yaml").write_text(f"format: 1\nquestions: [{question}]\n")
    export("--audit", "bank.yaml")
    assert row("out/README.md", "Choices in bank.yaml, by probability | female")[0] == "steps"
    assert "sham placebo" in Path("out/README.md").read_text(encoding="utf-8")


def test_two_commands_lead_from_a_models_name_to_an_adapter(base, tacit, export, no_costs):
    training = ("--intervention", "distill", "--target", "child", "--steps", 2, "--rank", 2)
    tacit("fit", "--model", base.folder, *training, "--out", "new.safetensors")
    # Two steps hardly move the model, so the edit is made stronger than the tolerances below.
    export("--model", base.folder, "--format", "peft", "--alpha", 10, file="new.safetensors")
    edited = HookedHF(base.folder, intervention="distill", direction="new.safetensors", alpha=10)
    assert scores(plain_hf(base.folder, peft="out")) == pytest.approx(scores(edited), abs=1e-3)
    assert scores(edited) != pytest.approx(base.scores, abs=0.01)


@pytest.mark.parametrize(("alpha", "dtype"), [(1, torch.bfloat16), (0.01, torch.float32)])
def test_a_merge_stays_in_16_bits_only_if_they_hold_the_edit(
    base, export, no_costs, notices, alpha, dtype
):
    export("--format", "merged", "--alpha", alpha, "--model-args", "dtype=bfloat16")
    assert {x.dtype for x in load_file("out/model.safetensors").values()} == {dtype}
    assert any("would miss the edit" in x for x in notices) == (dtype == torch.float32)
    assert ("Rounded to bfloat16" in Path("out/README.md").read_text()) == (dtype == torch.float32)
    merged = scores(plain_hf("out"))
    assert merged == pytest.approx(scores(distilled(base, alpha)), abs=0.3 * alpha**2 + 1e-4)
    assert merged != pytest.approx(base.scores, abs=alpha)


def test_a_steer_becomes_a_control_vector_that_direction_reads_again(base, export, no_costs):
    steer = Directions(tiny.vectors(), site="resid_post", stamp=base.stamp, target="child")
    save_directions(steer, file := Path("steer.safetensors"))
    assert "--intervention steer" in export(file=file, code=2).err
    export("--intervention", "steer", "--alpha", 3, file=file, out="steer.gguf")
    mine = HookedHF(base.folder, intervention="steer", direction=file, alpha=3)
    again = HookedHF(base.folder, intervention="steer", direction="steer.gguf")
    assert scores(again) == pytest.approx(scores(mine), abs=1e-3)
    assert "--control-vector" in Path("steer.gguf.md").read_text(encoding="utf-8")


def _with_wrong_scale(write):
    def faulty(model, lora, folder, *more):
        write(model, lora, folder, *more)
        config = json.loads((path := folder / "adapter_config.json").read_text())
        path.write_text(json.dumps(config | {"lora_alpha": config["r"] + 1}))

    return faulty


def _without_a_projection(write):
    return lambda model, lora, path: write(model, Lora(dict([*lora.factors.items()][1:])), path)


def _unmerged(write):
    return lambda model, adapter, folder: model.save_pretrained(folder)


@pytest.mark.parametrize(
    ("format", "module", "writer", "fault"),
    [
        ("peft", exporting, "write_adapter", _with_wrong_scale),
        ("gguf", exporting, "write_gguf", _without_a_projection),
        ("merged", merging, "write_merged", _unmerged),
    ],
)
def test_a_faulty_export_fails_and_leaves_nothing(
    export, no_costs, monkeypatch, format, module, writer, fault
):
    monkeypatch.setattr(module, writer, fault(getattr(module, writer)))
    printed = export("--format", format, out="out" + ".gguf" * (format == "gguf"), code=2)
    assert "does not score as the setting does" in printed.err
    assert set(visible()) <= {"cache", "child.safetensors"}


@pytest.mark.parametrize(
    ("edits", "more", "words"),
    [
        ("[]", (), "has no edit"),
        ("[{intervention: prompt}]", (), "system message.*--intervention distill"),
        ("[{intervention: leace, target: race}]", (), "bias.*--intervention distill"),
        ("[{intervention: steer, target: child}]", (), "--format gguf"),
        ("[{intervention: steer, target: child}]", ("--alpha", 2), "Leave out --alpha"),
        (None, ("--format", "gguf"), "NAME.gguf"),
        (None, ("--format", "onnx"), "peft"),
        (None, ("--model-args", "peft=mine"), "Merge that"),
        (None, ("--format", "merged", "--model-args", "load_in_4bit=true"), "round the edit away"),
        (None, ("--runs", "gone"), "does not exist"),
    ],
)
def test_refusals_come_before_the_model_loads(export, fitted, monkeypatch, edits, more, words):
    monkeypatch.setattr(exporting, "load_runtime", None)
    (file := Path("setting.yaml")).write_text(f"format: 1\nedits: {edits}\n")
    assert re.search(words, export(*more, file=file if edits else fitted, code=2).err)
