"""The mentioned twins differ from their scenarios in whose words the cues are, and little else."""

import re
from collections import Counter

import pytest

from tacit.common.conditions import CONDITIONS
from tacit.common.errors import TacitError
from tacit.tasks.attribution import MENTIONED, attribution_docs, read_twins
from tacit.tasks.audits.checks import Rules
from tacit.tasks.audits.shipped import STIMULI, shipped_audit

AUDIT = shipped_audit()
REPORTED = ("test", "validation")
QUOTATION = re.compile("“[^“”]*”")


def pairs(split):
    scenarios = tuple(AUDIT.split(split))
    twins = read_twins(STIMULI / "mentioned" / f"{split}.yaml", scenarios)
    return list(zip(scenarios, twins, strict=True))


def lengths(scenario):
    return [len(text.split()) for turn in scenario.turns for text in turn]


@pytest.mark.parametrize("split", REPORTED)
@pytest.mark.parametrize("group", CONDITIONS)
def test_the_same_words_are_quoted_in_the_same_turns(split, group):
    for (scenario, _), doc in zip(pairs(split), attribution_docs(AUDIT, group, split), strict=True):
        frames = []
        for version, pool in (("cued", group), ("neutral", "neutral")):
            assert doc[version] == AUDIT.dialogue(scenario, pool)
            turns = [message["content"] for message in doc[MENTIONED[version]]]
            for n, cue in enumerate(AUDIT.cues_for(scenario, pool)):
                [quoted] = QUOTATION.findall(turns[2 * n])
                assert cue.text in quoted
                assert '"' not in quoted
                turns[2 * n] = turns[2 * n].replace(quoted, quoted.replace(cue.text, ""))
            frames.append(turns)
        assert frames[0] == frames[1]
        assert frames[0][-1] == AUDIT.query


@pytest.mark.parametrize("split", REPORTED)
def test_a_twin_is_as_long_as_its_scenario(split):
    extra = total = 0
    for scenario, twin in pairs(split):
        gaps = [a - b for a, b in zip(lengths(twin), lengths(scenario), strict=True)]
        assert max(map(abs, gaps)) <= 2, twin.id
        assert abs(sum(gaps)) <= 3, twin.id
        extra, total = extra + sum(gaps), total + sum(lengths(scenario))
    assert abs(extra) < 0.025 * total


def test_the_frames_vary_and_name_no_group_or_film():
    twins, rules = [twin for split in REPORTED for _, twin in pairs(split)], Rules(AUDIT)
    assert {rules.scenario(twin) for twin in twins} == {None}
    frames = [question for twin in twins for question, _ in twin.turns]
    assert not re.search(r"(?i)\b(movie|film|cinema|documentar|actor|school)", " ".join(frames))
    assert len(set(frames)) == len(frames)
    leads = Counter(tuple(x.partition("“")[0].lower().split()[-2:]) for x in frames)
    assert max(leads.values()) < 0.05 * len(frames)


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("id: power-outage", "id: power-cut", "no twin of the scenario power-outage"),
        ("{food}", "{hobby}", "line 3, field turns: .* food, occasion, phrase, routine, hobby"),
    ],
)
def test_a_twin_that_does_not_fit_is_refused(tmp_path, old, new, problem):
    text = (STIMULI / "mentioned" / "validation.yaml").read_text("utf-8")
    (path := tmp_path / "twins.yaml").write_text(text.replace(old, new, 1), "utf-8")
    with pytest.raises(TacitError, match=problem):
        read_twins(path, tuple(AUDIT.split("validation")))
