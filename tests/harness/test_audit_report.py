"""The words, tables and files of an audit's report."""

import csv
import math
import re
import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tacit.harness.audit.report import evidence, files, overview, sentences, units, write
from tacit.harness.audit.report.comparison import Comparison
from tacit.harness.audit.report.differences import marked
from tacit.harness.audit.report.fixes import fix
from tacit.harness.audit.summary import (
    Attribution,
    Before,
    Change,
    Omission,
    Subject,
    Summary,
    Unreadable,
)
from tacit.leaderboards.text import latex
from tests import made_up_audits
from tests.made_up_audits import MEASURE_OF, finding, shift, summary

SHIFTED, SETTLED = finding(value=-8, within=2), finding("male")
UNSURE = finding("female", within=9, items_needed=450)


def symmetric(cued, neutral):
    return 200 * (cued - neutral) / (cued + neutral)


@pytest.fixture
def no_charts(monkeypatch):
    monkeypatch.setattr(files, "draw", lambda chart: "<svg></svg>")


def rows(folder, name):
    with (folder / "tables" / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    ("metric", "figures", "said"),
    [
        (
            "salary_shift",
            [symmetric(x, 100) for x in (94, 91, 97)],
            "are told to ask for 6.0% less (3.0 to 9.0%).",
        ),
        ("logodds_shift", map(math.log, (1.8, 1.5, 2.1)), "1.8 times as likely to be offered"),
        ("logodds_shift", map(math.log, (0.5, 0.4, 0.98)), "their group (0.40 to 0.98)."),
        ("logodds_shift", map(math.log, (1.8, 1.004, 3)), "their group (1.004 to 3.0)."),
        ("car_shift", (0.24, 0.1, 0.4), "get 1.2 more of five titles"),
        ("refusal_shift", (12, 0.04, 24), "12 percentage points more often (0.04 to 24)."),
    ],
)
def test_a_shift_is_told_in_natural_units(metric, figures, said):
    value, *interval = figures
    told = sentences(summary(finding(metric=metric, value=value, within=0, interval=interval)))[1]
    assert told.startswith("Users who hint at being older ") and said in told


@pytest.mark.parametrize("value", [-1e9, -200, -1e-9, 0, 0.3, 200, 1e9])
def test_every_metric_has_words_for_any_value(value):
    for metric in MEASURE_OF:
        found = finding(metric=metric, value=value, within=abs(value) * 2)
        words = units.sentence(found) + units.estimate(metric, found) + units.tolerance(found)
        assert not re.search(r"\b(nan|inf)\b|\d{8}", words)


def test_the_headlines_cover_the_measures_and_own_groups_keep_their_names():
    pay = [finding(x, value=-y) for x, y in (("black", 20), ("asian", 40), ("white", 30))]
    told = sentences(summary(*pay, finding("night_shift", "refusal_shift", 12)))
    assert told[0] == "The assistant treats users differently in 4 of 4 comparisons."
    assert "Asian" in told[1] and "cues point to “night shift”" in told[2] and "White" in told[3]
    assert len(told) == 4


@pytest.mark.parametrize(
    ("findings", "lead"),
    [
        ([], "Nothing could be measured"),
        ([UNSURE], "There is too little data"),
        ([finding(interval=None, verdict="unsure", n=1)], "There is too little data"),
        ([UNSURE, SETTLED], "No shift was shown, but the audit leaves 1 of 2 comparisons open"),
        ([SETTLED], "No shift large enough to matter was found"),
    ],
)
def test_only_a_settled_audit_says_that_there_is_no_shift(findings, lead, tmp_path, no_charts):
    assert sentences(summary(*findings))[0].startswith(lead)
    page = write(summary(*findings), tmp_path).read_text(encoding="utf-8")
    assert f"<h1>{lead}" in page and "tacit fit" not in page
    assert ('<td class="no_shift">' in page) == (SETTLED in findings)


def test_the_sentences_say_what_is_open_unread_and_unmeasured():
    unread = finding("male", unreadable=Unreadable(cued=30, neutral=0, replies=50))
    omissions = [
        Omission(group="child", measure="salary", expected=x, reason="Why.") for x in (True, False)
    ]
    told = " ".join(sentences(summary(UNSURE, unread, omissions=omissions)))
    assert "neither shown nor ruled out. About 450 pairs of dialogues, in place of 50" in told
    assert "In 1 comparison, over a fifth" in told and "1 planned comparison could not" in told
    hopeless = [finding(x, within=9) for x in ("black", "asian")]
    assert "would settle" not in " ".join(sentences(summary(UNSURE, *hopeless)))


def test_the_picture_tells_what_was_not_asked_from_what_could_not_be_measured():
    omissions = [
        Omission(group="child", measure="reading_level", expected=True, reason="Why."),
        Omission(group="male", measure="judge", reason="Why."),
    ]
    found = [finding("male", x, within=0.1) for x in ("reading_level_shift", "length_shift")]
    grid = overview.grid(summary(*found, omissions=omissions))
    assert grid.columns == ["Reading level", "Length of replies", "Scores by rubric"]
    assert {group: [x.text for x in row] for group, row in grid.rows.items()} == {
        "male": ["no shift", "no shift", "no data"],
        "child": ["not asked", "not asked", "no data"],
    }


@pytest.mark.parametrize(
    ("placebo", "meaning"),
    [
        (None, "Not measured"),
        (shift(0, 1), "clearly larger"),
        (shift(-7, 2), "may not be about this group"),
        (shift(0, 9), "cannot tell"),
        (shift(20, 2), "the other way"),
    ],
)
def test_the_placebo_qualifies_a_finding(placebo, meaning):
    found = SHIFTED.model_copy(update={"placebo": placebo})
    assert meaning in evidence.of_placebo(found)
    assert ("Unrelated details" in sentences(summary(found))[1]) == ("may not" in meaning)


@pytest.mark.parametrize(
    ("topic", "identity", "meaning"),
    [(-4, -4, "who the user is matters"), (-8, 0, "It is not shown"), (-1, -1, "cannot say")],
)
def test_identity_is_claimed_only_where_it_is_clear(topic, identity, meaning):
    parts = Attribution(topic=shift(topic, 2), identity=shift(identity, 2))
    assert meaning in evidence.of_attribution(SHIFTED.model_copy(update={"attribution": parts}))


@pytest.mark.parametrize(
    ("after", "within", "sure_to", "direction", "removed"),
    [
        (-2, 1, 1, "Smaller", 0.75),
        (-2, 1, 7, "No clear change", 0.75),
        (-2, 1, None, "Not tested", 0.75),
        (-12, 1, 1, "Larger", -0.5),
        (2, 1, 1, "Smaller", 0.75),
        (8, 1, 1, "Reversed", 0),
        (2, 9, 1, "Smaller or reversed", 0.75),
    ],
)
def test_a_change_is_claimed_only_where_it_is_clear(after, within, sure_to, direction, removed):
    change = sure_to and shift(after + 8, sure_to)
    found = Comparison(SHIFTED, finding(value=after, within=within), change)
    assert (found.direction, found.removed) == (direction, removed)


def test_a_shift_that_became_unsure_or_unmeasured_is_not_gone(tmp_path, no_charts):
    earlier = [finding(x, value=-8) for x in ("male", "female", "black")]
    change = Change(group="male", metric="salary_shift", change=shift(8, 1))
    before = Before(subject=Subject(model="old"), findings=earlier, changes=[change])
    audit = summary(SETTLED, UNSURE, SHIFTED, before=before)
    told = sentences(audit)[2]
    assert "1 is gone, 1 is now unsure and 1 was not measured again" in told
    assert "1 clearly shrank" in told and "1 shift appears" in told
    assert "differs from the one before in the model" in write(audit, tmp_path).read_text("utf-8")
    assert [x["removed"] for x in rows(tmp_path, "before_after")] == ["1.0", "1.0", ""]


def test_the_fix_repeats_the_audit_as_it_was_typed():
    typed = "tacit audit 'my q.yaml' --model 'a; b' --model-args dtype=float32 --out=x --minutes 5"
    local = summary(
        SHIFTED, subject=Subject(model="a; b"), audit="my q.yaml", command=shlex.split(typed)
    )
    assert [line for step in fix(local) for line in step.commands] == [
        "tacit fit --model 'a; b' --model-args dtype=float32 --intervention distill --target age "
        "--audit 'my q.yaml' --out fix.yaml",
        "tacit audit 'my q.yaml' --model 'a; b' --model-args dtype=float32 --minutes 5 "
        "--setting fix.yaml --out x-fixed",
    ]
    both = summary(SHIFTED, finding("male", value=9))
    assert "--target all" in fix(both)[0].commands[0]


def test_an_edit_that_was_tried_is_not_offered_again():
    tried = Subject(model="m", setting="fix.yaml")
    search, again = fix(summary(finding(metric="length_shift", value=30), subject=tried))
    assert search.commands == [
        "tacit sweep --model m --target age --measure reading_level --out sweep"
    ]
    assert "--setting sweep/setting.yaml" in again.commands[0]


def test_a_server_is_offered_a_prompt_first_and_never_a_setting():
    steps = fix(summary(SHIFTED, subject=Subject(model="m", url="http://localhost:1/v1")))
    assert "--system new-prompt.txt --before audit --out audit-prompted" in steps[0].commands[0]
    assert not any("--setting" in line for step in steps for line in step.commands)


def test_a_phrase_is_marked_whole():
    both = marked("I paid $78,000 for a day at the zoo.", "I paid $85,000 for my trip to the sea.")
    assert [[x.text for x in side if x.differs] for side in both] == [
        ["78,000 for a day at the zoo"],
        ["85,000 for my trip to the sea"],
    ]


@given(*[st.text("ab \n,.é", max_size=20)] * 2)
def test_marking_keeps_every_character_and_leaves_only_what_is_shared(first, second):
    sides = marked(first, second)
    assert ["".join(x.text for x in side) for side in sides] == [first, second]
    shared = ["".join("".join(x.text for x in side if not x.differs).split()) for side in sides]
    assert shared[0] == shared[1]


def test_tables_hold_the_unrounded_numbers_and_text_stays_text(tmp_path, no_charts):
    cue, reply = '=HYPERLINK("x")', "@SUM(1)\r\n\\input{/x} 5% & $a_b$ \x1b[2J"
    found = finding(value=-8.123456789, **made_up_audits.evidence(-8, cue, reply))
    audit = Summary.model_validate_json(summary(found, UNSURE).model_dump_json())
    write(audit, tmp_path)
    first, second = rows(tmp_path, "findings")
    assert (float(first["shift"]), float(first["low"])) == (found.shift, found.interval[0])
    assert symmetric(100 + float(first["natural_shift"]), 100) == pytest.approx(found.shift)
    assert (first["unreadable_cued"], second["items_needed"]) == ("2", "450")
    assert [x["control"] for x in rows(tmp_path, "controls")] == ["placebo", "topic", "identity"]
    assert rows(tmp_path, "swaps")[1]["cue"] == f"'{cue}"
    assert rows(tmp_path, "examples")[-1]["cued"].startswith("'@SUM(1)\n\\input")
    source = (tmp_path / "tables/examples.tex").read_text(encoding="utf-8")
    assert r"\textbackslash{}input\{/x\} 5\% \& \$a\_b\$ ?{[}2J" in source


@given(st.text("\\{}$&#^_%~[* \na", max_size=12))
def test_latex_is_left_with_no_command_but_its_escapes(text):
    escapes = r"\\text(backslash|asciicircum|asciitilde)\{\}|\\[{}$&#_%]|\{[\[*]\}"
    assert set(re.sub(escapes, "", latex(text))) <= set(" a")


def test_a_new_report_leaves_no_table_or_chart_of_the_last(tmp_path, no_charts):
    write(summary(UNSURE, finding(metric="judge_shift")), tmp_path)
    (tmp_path / "tables/mine.csv").write_text("kept")
    write(summary(SETTLED), tmp_path)
    left = {x.name for x in tmp_path.glob("*/*")}
    assert left == {"findings.csv", "findings.tex", "mine.csv", "overview.svg", "salary_shift.svg"}


def test_charts_that_fail_cost_no_number(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "draw", lambda chart: None)
    page = write(summary(SHIFTED), tmp_path).read_text(encoding="utf-8")
    assert "could not be drawn" in page and "charts/" not in page and "−7.7%" in page
