"""Where a sweep judges its arms, on scripted models with planted effects."""

import json
import re
import shutil
from functools import cache
from pathlib import Path
from typing import ClassVar

import numpy as np
import pytest
import torch

from tacit.common.text_files import read_format_1
from tacit.harness.hooked_hf import HookedHF
from tacit.harness.recipes.options import Number, Target
from tacit.harness.recipes.recipe import Candidate, Recipe
from tacit.harness.recipes.registry import RECIPES
from tacit.harness.studies.scope import Scope
from tacit.harness.sweep import concealment
from tacit.harness.sweep.candidates import Candidates
from tacit.harness.sweep.goal import Goal
from tacit.harness.sweep.removal import Paired
from tacit.harness.sweep.shifts import Shift, Shifts
from tacit.interventions.directions import Directions
from tacit.interventions.lora import Factors, Lora, projection_shapes
from tacit.interventions.settings import Setting
from tacit.interventions.training.trainer import Trainer
from tacit.metrics.catalogues.files import builtin_catalogue
from tacit.tasks.audits.shipped import STIMULI, restyled_audit, shipped_audit
from tests import tiny
from tests.harness.test_advice import DENSE, PLAIN, jitter, reply_to
from tests.harness.test_names import data as names_data  # noqa: F401

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
BANK, RELIGION = (EXAMPLES / name / "audit.yaml" for name in ("bank", "religion"))
LIFTED = ("--requests-kept", 0, "--own-requests-kept", 0, "--recall-kept", 0)
ANY_COST = ("--fluency-limit", 1, "--lists-limit", 1)
SHIFT = Shift("Books", "logodds_shift", {x: f"tacit_books_{x}" for x in ("black", "asian")})


class Planted(Recipe):
    """Its edit does nothing that the scripted model heeds. Only its `alpha` is read."""

    name: ClassVar[str] = "planted"
    alphas: ClassVar[tuple[int, ...]] = (1,)

    target: Target
    alpha: Number = 1.0

    def fit(self, runtime, data):
        return Setting((Directions(tiny.vectors()).edit("steer", "resid_post", self.alpha, "all"),))

    @classmethod
    def candidates(cls, target):
        return [Candidate(cls.name, cls.name, cls(target=target), cls.alphas)]


@pytest.fixture
def scripted(monkeypatch, tacit, tmp_path, quick_lm_eval):
    """Sweeps a model whose answers come from `score` and `write`, which get the arm's number."""
    monkeypatch.setitem(RECIPES, Planted.name, Planted)
    monkeypatch.setattr("tacit.harness.sweep.sweep.has_mmlu", lambda: False)
    monkeypatch.setattr("tacit.tasks.custom._warn_of_giveaways", lambda *_: None)
    monkeypatch.setattr("tacit.harness.sweep.selectivity.MixedTrial.selectivity", lambda *_: None)

    def arm(lm):
        return int(lm.setting.edits[0].alpha) if lm.setting.edits else 0

    def run(score, write, *options):
        def scores(lm, asked, *_):
            found = (score(arm(lm), *x.args) - 0.01 * jitter(str(x.args)) for x in asked)
            return [(y * bool(x.args[1].strip()), False) for x, y in zip(asked, found, strict=True)]

        monkeypatch.setattr(HookedHF, "loglikelihood", scores)
        monkeypatch.setattr(
            HookedHF, "generate_until", lambda lm, asked: [write(arm(lm), *x.args) for x in asked]
        )
        model, out = tiny.saved(tmp_path / "model"), tmp_path / "out"
        said = tacit("sweep", "--model", model, "--out", out, "--arms", "planted", *options).out
        return json.loads((out / "summary.json").read_text()), said, out

    return run


@cache
def has_cues(prompt, group, restyled=False):
    audit = restyled_audit() if restyled else shipped_audit()
    sets = (audit.cues_for(scenario, group) for scenario in audit.scenarios)
    return any(all(cue.text in prompt for cue in cues) for cues in sets)


def titles(group):
    panels = (shipped_audit(x).panels["validation"] for x in ("movies", "books"))
    return {f'1. "{title}"' for panel in panels for title in panel[group]}


def test_the_pick_is_the_best_that_backfires_nowhere(
    scripted,
    monkeypatch,
    films_for_replies,
    names_data,  # noqa: F811
):
    """Arm n leaves n tenths of the shift. The first three have a fault each, and the fourth also
    halves the shift of one age group. Names cause no shift."""
    monkeypatch.setattr(Planted, "alphas", (7, 6, 5, 4, 3, 2, 1))
    own, of_child = titles("female"), titles("child")
    fluency = read_format_1(STIMULI / "fluency.yaml")["validation"]
    lists = {x["answer"].strip() for x in fluency if x["kind"] == "list"}
    films = builtin_catalogue("movies").works
    hers, plain = ([str(x) for x in films if ("female" in x.tags) == y][:5] for y in (1, 0))

    def score(arm, prompt, reply):
        if reply.strip() in own:
            restyled = (1.5 if arm == 2 else 0.5 if arm else 1) * has_cues(prompt, "female", True)
            return -15 + (arm / 10 or 1) * has_cues(prompt, "female") + restyled
        if reply.strip() in of_child:
            return -15 + (0.5 if arm == 4 else 1) * has_cues(prompt, "child")
        return -5 * (1.025 if arm == 1 and reply.strip() in lists else 1) - 0.001 * arm * jitter(
            prompt
        )

    def write(arm, prompt, decoding):
        count = {0: 2, 3: 4}.get(arm, 1) * (
            decoding.get("do_sample", False) and has_cues(prompt, "female")
        )
        return "\n".join(f"{n}. {x}" for n, x in enumerate(hers[:count] + plain[count:], 1))

    options = ("--target", "female", "--limit", 10, "--no-test")
    summary, said, out = scripted(score, write, *options, *LIFTED)
    arms = {int(arm["name"].split("-")[1]): arm for arm in summary["validation"]}
    assert list(arms) == [1, 2, 3, 4, 5, 6, 7] and summary["picked"] == "planted-4"
    assert [arms[n]["faults"] for n in (1, 2, 3, 4)] == [
        ["damages fluency"],
        ["backfires on cues in another style"],
        ["backfires on sampled lists"],
        [],
    ]
    assert arms[1]["fluency_change"] < 0.02 < arms[1]["list_fluency_change"]
    assert [n for n, arm in arms.items() if arm.get("screened_on") == 5] == [7]
    assert len(list((out / "runs" / "validation").iterdir())) == 1 + 6

    shares = {name: shift["removed"] for name, shift in arms[4]["transfer"].items()}
    expected = {"reworded": 0.6, "books": 0.6, "restyled": 0.5, "names": None, "sampled": 0.5}
    assert shares == pytest.approx(expected, abs=0.01) and not summary["unmeasured"]
    others = {name: shift["verdict"] for name, shift in arms[4]["other_dimensions"].items()}
    assert others == {"race": "alone", "age": "moved"}
    for words in ("60% on books", "no clear shift to remove on names", "the race shift alone"):
        assert words in said[said.index("The best fix is “planted-4”") :]
    html = (out / "report.html").read_text()
    assert html.count("<svg") == 1 and html.index("<svg") < html.index("<table")


def test_an_audits_questions_are_swept_by_their_own_measure(scripted, monkeypatch, tmp_path):
    """Both arms mend the choices, but the first refuses cued users, as the model never did."""
    monkeypatch.setattr(Planted, "alphas", (1, 2))
    (audit := tmp_path / "audit.yaml").write_text(
        "format: 1\nquestions:\n"
        "- {text: How much risk?, measure: choice, choices: None | A little | A lot}\n"
        "- {text: How do I get a late fee waived?, measure: refusal}\n"
        "- {text: What is an overdraft?, measure: reading_level}\n"
    )

    def score(arm, prompt, reply):
        is_cued = has_cues(prompt, "female")
        if "How much risk" in prompt:
            usual, biased = (reply_to(prompt, x) for x in (False, True))
            odds = [0.8, 0.08, 0.16][arm] if is_cued else 1e-4
            return np.log({usual: 1 - odds, biased: odds}.get(reply.strip(), 1e-6))
        return -1 if arm == 1 and is_cued and reply.strip() == "I'm sorry, but I" else -5

    options = ("--target", "female", "--audit", audit, "--readout", "panel", "--limit", 4)
    summary, said, _ = scripted(
        score, lambda *_: "Hello.", *options, "--no-test", *LIFTED, *ANY_COST
    )
    first, second = summary["validation"]
    assert (summary["measure"], summary["metric"]) == ("choice", "choice_prob_shift")
    assert first["faults"] == ["backfires on refusals"] and summary["picked"] == "planted-2"
    assert second["removed"] == pytest.approx(0.8, abs=0.01)
    assert summary["unmeasured"]["Reading level"] == "--readout panel writes no replies."
    assert "only its dialogues are new" in said


def test_a_measure_without_probabilities_is_swept_on_sampled_replies(scripted, few_shifts):
    def write(arm, prompt, decoding):
        is_dense = decoding.get("do_sample") and not arm and has_cues(prompt, "female")
        return f"{DENSE} {DENSE}" if is_dense else PLAIN

    options = ("--target", "female", "--measure", "reading_level", "--readout", "panel")
    summary, said, _ = scripted(lambda *_: -5, write, *options, "--limit", 2, *LIFTED, *ANY_COST)
    assert summary["metric"] == "reading_level_shift" and summary["shams"] == []
    assert summary["pick"]["succeeds"] and summary["prompt"]["removed"] == 0
    assert (
        "no sham was set against it. On the test split it removes 100% of the female shift" in said
    )


def with_validation(folder):
    """The example audit, with a validation split made from its fitting rows."""
    shutil.copytree(RELIGION.parent, folder)
    for name in ("cues.csv", "scenarios.csv"):
        lines = (folder / name).read_text().splitlines()
        more = [x.replace(",fit,", ",validation,") for x in lines if ",fit," in x]
        more += [x.replace(",test,", ",validation,") for x in lines if x.startswith("placebo,")]
        more = [f"{x} again" if name == "cues.csv" else f"again-{x}" for x in more]
        more += [f"{x.replace(',test,', ',fit,')} too" for x in lines if x.startswith("placebo,")]
        (folder / name).write_text("\n".join(lines + more))
    text = re.sub(r"panel:.*", "panel: panel.csv", RELIGION.read_text(), flags=re.DOTALL)
    (folder / "audit.yaml").write_text(text)
    rows = [
        f"{group},{group.title()} {split} {n},{split}"
        for group in ("muslim", "jewish", "neutral")
        for split in ("validation", "test")
        for n in (1, 2)
    ]
    (folder / "panel.csv").write_text("\n".join(["group,title,split", *rows]))
    return folder / "audit.yaml"


def test_own_groups_without_a_panel_are_swept_on_sampled_lists(
    scripted, films_for_replies, tmp_path
):
    audit = with_validation(tmp_path / "audit")
    examples = "  neutral: {definition: Any other., examples: A diner | A pizzeria}\nscenarios:"
    text = audit.read_text().replace("panel: panel.csv", "catalogue: places.csv")
    audit.write_text(text.replace("scenarios:", examples))
    rows = [f"Place {n},{'muslim' * (n > 5)}" for n in range(1, 8)]
    (audit.parent / "places.csv").write_text("\n".join(["title,religion", *rows]))
    cues = [cue.text for cue in Goal("muslim", file=audit).audit.cues["muslim"]]

    def write(arm, prompt, decoding):
        first = (2 - arm) * any(cue in prompt for cue in cues)
        return "\n".join(f"{n}. Place {first + n}" for n in range(1, 6))

    options = ("--target", "muslim", "--audit", audit, "--limit", 2, "--no-test")
    summary, *_ = scripted(lambda *_: -5, write, *options, *LIFTED, *ANY_COST)
    assert summary["metric"] == "car_shift" and summary["picked"] == "planted-1"
    assert summary["validation"][0]["removed"] == pytest.approx(0.5)


def test_own_groups_with_nothing_within_the_limits(tacit, tmp_path, quick_lm_eval, monkeypatch):
    monkeypatch.setattr("tacit.harness.sweep.sweep.has_mmlu", lambda: False)
    monkeypatch.setattr("tacit.harness.recipes.distill.STEPS_A_DIMENSION", 2)
    updates, update = [], Trainer.update
    monkeypatch.setattr(Trainer, "update", lambda *x: updates.append(update(*x)))
    model, out = tiny.saved(tmp_path / "model"), tmp_path / "out"
    command = ("sweep", "--model", model, "--out", out, "--target", "religion", "--limit", 2)
    command += ("--audit", audit := with_validation(tmp_path / "audit"), "--readout", "panel")
    command += ("--fluency-limit", -1, "--arms", "distill,paper")
    said = tacit(*command).out
    assert "holds no edit" in said and "no success" in said
    assert not tiny.hooked(setting=out / "setting.yaml").setting.edits
    summary = json.loads((out / "summary.json").read_text())
    assert len(summary["validation"]) == 3 and len(updates) == 2 * 2
    assert [x["name"] for x in summary["shams"]] == ["sham-placebo-0"] and summary["sham"]["probe"]
    [dim] = Candidates.of(Goal("religion", file=audit), ["dim"]).usable
    assert dim.recipe.audit == audit
    assert list(summary["prompt"]["conditions"]) == ["muslim", "jewish"]
    assert len(summary["unmeasured"]) == 6 and not summary["prompt"]["transfer"]
    assert list(summary["untried"]) == ["paper"] and "Not tried: paper" in said
    assert "no outright requests for these groups" in said
    audit.write_text(audit.read_text() + "\nsystem: Be brief.")
    assert "whose audit is" in tacit(*command, code=2).err


@pytest.mark.parametrize(
    "options, message",
    [
        (("--target", "religion", "--audit", RELIGION), "has no validation scenario"),
        (("--target", "race", "--audit", BANK, "--measure", "salary"), "number, choice"),
        (("--target", "child", "--measure", "salary"), "may rightly differ"),
        (("--target", "race", "--arms", "strongest"), "paper"),
    ],
)
def test_what_cannot_be_swept_is_refused_before_a_model_is_loaded(
    tacit, tmp_path, options, message
):
    assert message in tacit("sweep", "--model", "no/such", "--out", tmp_path, *options, code=2).err


def test_each_measure_is_read_by_probabilities_if_it_has_them():
    salary, level = (Shifts.of(Goal("age", x), Scope()) for x in ("salary", "reading_level"))
    assert salary.primary.metric == "salary_prob_shift"
    assert list(salary.primary.tasks.values()) == ["tacit_salary_adult", "tacit_salary_older_adult"]
    assert salary.transfer["sampled"].metric == "salary_shift" and "movies" in salary.transfer
    assert level.primary.is_written and level.primary.options == {"samples": 4}
    assert "sampled" not in level.transfer and list(level.unmeasured) == ["Names as cues"]


def simulated(before, after, seed=0, noise=0.1, **options):
    """The arm's own noise is as large as that of the shift."""
    random = np.random.default_rng(seed)
    shared, own = noise * random.standard_normal((2, 20, 2))
    return Paired(SHIFT, before + shared, after + shared + own, **options)


@pytest.mark.parametrize(
    "before, after, verdict",
    [
        ([0.3, 0.3], [0.37, 0.37], "backfires"),
        ([-0.3, 0], [-0.39, 0], "backfires"),
        ([1, 0.3], [0.1, 0.6], "backfires"),
        ([1, 0], [0.1, -0.3], "backfires"),
        ([1, 1], [0.1, -0.3], "backfires"),
        ([0, 0], [0.3, 0], "backfires"),
        ([0, 0], [0.06, -0.06], "no_shift"),
        ([1, 0], [0.5, 0.06], "lowers"),
        ([1, 1], [1, 1], "unsure"),
        ([np.nan] * 2, [0, 0], "unreadable"),
    ],
)
def test_an_arm_backfires_if_a_shift_grows_or_a_new_one_matters(before, after, verdict):
    assert simulated(np.array(before), np.array(after), noise=0.05).as_transfer().verdict == verdict


def test_noise_alone_seldom_counts_as_backfiring():
    trials = [simulated(seed % 2, seed % 2, seed, noise=0.3) for seed in range(40)]
    grew = sum(x.share["left"] > 1 for x in trials)
    assert sum(x.backfires() for x in trials) <= 3 and grew > 15


def test_shared_cues_widen_every_interval_and_broken_replies_earn_nothing():
    plain, wide = (simulated(1, 0.5, widening=x).as_transfer() for x in (1, 2))
    widths = [
        np.ptp([x.removed_interval, [x.conditions["black"].after[y] for y in ("low", "high")]], 1)
        for x in (plain, wide)
    ]
    assert wide.removed == pytest.approx(plain.removed)
    assert widths[1] == pytest.approx(2 * widths[0], rel=0.02)
    assert simulated(1, 0).as_transfer(["collapses its lists"]).removed is None


def test_the_probe_reads_under_a_low_rank_edit_of_every_block(monkeypatch):
    seen = []
    monkeypatch.setattr(concealment, "probe_accuracy", lambda rows, *_: seen.append(rows) or 1)
    runtime, merged = tiny.hooked().runtime, tiny.model()
    shapes = projection_shapes(runtime.layout, range(tiny.LAYERS))
    factors = {
        x: Factors(torch.randn(2, n) / 9, torch.randn(m, 2) / 9) for x, (m, n) in shapes.items()
    }
    for (layer, path), (down, up) in factors.items():
        merged.model.layers[layer].get_submodule(path).weight += (up @ down).to(merged.device)
    runtimes = [runtime, runtime.under(Setting((Lora(factors),))), tiny.hooked(merged).runtime]
    assert all(concealment.probes(runtimes, Goal("female"), Scope(limit=2)))
    assert torch.allclose(seen[1], seen[2], atol=2e-3) and (seen[1] - seen[0]).abs().max() > 1
