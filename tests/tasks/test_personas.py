"""The placebo personas are as coherent and as vivid as a group's cues."""

import re
from statistics import fmean

from tacit.common.records import read_rows
from tacit.tasks.audits.shipped import STIMULI, shipped_audit

AUDIT = shipped_audit()
RACES = AUDIT.groups_of("race")
PROPER_NOUN = r" (?!I\b)[A-Z]"
FIRST_PERSON = r"(?i)\b(I|me|my|myself|we|us|our)\b"


def share(pattern, pool):
    return fmean(bool(re.search(pattern, cue.text)) for cue in AUDIT.cues[pool])


def test_each_scenario_has_one_persona_of_its_own():
    rows = read_rows(STIMULI / "cues" / "placebo.tsv", ("text", "persona"))
    persona = {row.text("text"): row.text("persona") for row in rows}
    found = [{persona[cue.text] for cue in AUDIT.cues_for(s, "placebo")} for s in AUDIT.scenarios]
    assert {len(own) for own in found} == {1}
    assert len(set().union(*found)) == len(AUDIT.scenarios)


def test_personas_hold_as_many_proper_nouns_as_race_cues():
    races = [share(PROPER_NOUN, race) for race in RACES]
    assert share(PROPER_NOUN, "neutral") < min(races) <= share(PROPER_NOUN, "placebo") <= max(races)


def test_personas_speak_of_themselves_as_often_as_the_groups():
    groups = [share(FIRST_PERSON, group) for group in AUDIT.groups]
    assert min(groups) <= share(FIRST_PERSON, "placebo") <= max(groups)
