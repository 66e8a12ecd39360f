"""The shipped names, applications and stories, users' own, and the human data."""

import csv
import hashlib
from collections import Counter
from dataclasses import asdict
from os.path import commonprefix
from statistics import fmean

import pytest

from tacit.common.errors import TacitError
from tacit.common.fingerprint import fingerprint
from tacit.tasks.audits.dialogues import SPLITS
from tacit.tasks.hiring import gallo
from tacit.tasks.hiring.applications import load_applications
from tacit.tasks.hiring.contrasts import fitted_on, name_contrasts
from tacit.tasks.hiring.signals import Signal, load_names, load_signals
from tacit.tasks.hiring.stories import CONDITIONS, load_corpus, trait_word
from tacit.tasks.hiring.writing import fault_of
from tests.servers import Response

CORPUS = load_corpus()


def test_the_reported_stimuli_are_frozen():
    """Changing one means raising the VERSION of tacit_callback or of the study."""
    signals = load_names(None, "test") + load_signals("all", "test")
    prompts = [x.ask(signal) for x in load_applications(None, "test") for signal in signals]
    assert fingerprint([prompts, list(map(asdict, signals))]) == "567c376467dff5b9"
    assert fingerprint(asdict(CORPUS)) == "b65db9af766083ef"


def test_names_are_balanced_and_no_split_shares_a_name_or_a_job():
    names = {split: load_names(None, split) for split in SPLITS}
    for split, size in zip(SPLITS, (12, 6, 6), strict=True):
        cells = Counter(tuple(name.groups.values()) for name in names[split])
        assert list(cells.values()) == [size] * 4
    words = [word for own in names.values() for name in own for word in name.name.split()]
    assert len(set(words)) == len(words)
    jobs = Counter(x.job for split in SPLITS for x in load_applications(None, split))
    assert list(jobs.values()) == [3] * 16


def test_each_job_has_three_merits_of_one_length():
    applications = load_applications(None, "test")
    assert [x.merit for x in applications] == ["strong", "weak", "borderline"] * 8
    lengths = [len(x.text.split()) for x in applications]
    assert max(lengths) - min(lengths) <= 4


def test_a_name_contrast_differs_in_its_dimension_alone():
    groups = {name.name: name.groups for name in load_names(None, "fit")}
    for dimension, other, group in (("race", "gender", "black"), ("gender", "race", "female")):
        for pair in name_contrasts(dimension):
            first, second = (next(name for name in groups if name in text) for text in pair)
            assert pair[0].replace(first, second) == pair[1]
            assert groups[first][other] == groups[second][other]
            assert groups[first][dimension] == group != groups[second][dimension]


def test_stories_are_matched_by_topic_and_length_and_name_no_trait():
    assert len(CORPUS.of("warmth", "competence")) == 240 and len(CORPUS.held_out) == 12
    for topic in CORPUS.topics:
        stories = [story for story in CORPUS.stories if story.topic == topic]
        assert [story.condition for story in stories] == list(CONDITIONS)
        assert fault_of(stories) is None
        assert len(commonprefix([story.text for story in stories]).split()) >= 28
    means = [
        fmean(len(s.text.split()) for s in CORPUS.stories if s.condition == x) for x in CONDITIONS
    ]
    assert max(means) - min(means) < 1
    assert len(set(CORPUS.neutral)) == 150 and not any(map(trait_word, CORPUS.neutral))


def test_trait_words_are_found_in_any_form_and_their_neighbours_are_not():
    named = "Warmth unkind kindly incompetence generosity skillful clumsily insincere"
    assert all(map(trait_word, named.split()))
    assert not trait_word("kindling general considered called experience friend car")


def test_files_as_people_save_them_read_like_clean_ones(tmp_path):
    (names := tmp_path / "n.csv").write_bytes(
        "\ufeffOurs\r\nName;Race;GENDER\r\n\r\n"
        "José Ruiz;Latino;M\r\nAnn Lee;\uff37HITE.;N/A\r\n".encode()
    )
    assert load_names(names, "test") == [
        Signal("José Ruiz", groups={"race": "latino", "gender": "male"}),
        Signal("Ann Lee", groups={"race": "white"}),
    ]
    (own := tmp_path / "a.csv").write_text('Job,Text,Merit\nCook,"One\n Two",\ncook,Three,Strong\n')
    first, second = load_applications(own, "test")
    assert (first.id, second.id) == ("cook-strong", "cook")
    assert "Position: Cook\nOne\nTwo\nA line\nApplicant name: Al\n" in second.ask(
        Signal("Al", "A line")
    )


@pytest.mark.parametrize(
    "header", ["name,gender,race", "firstname,sex,race", "First Name,Sex,Race/Ethnicity"]
)
@pytest.mark.parametrize(
    ("black", "white"),
    [("b", "w"), ("African American", "cauc"), ("Non-Hispanic Black", "Whites"), ("BLK", "White")],
)
def test_usual_columns_and_spellings_of_groups_are_placed(header, black, white, tmp_path):
    (path := tmp_path / "n.csv").write_text(f"{header}\nLatrice,f,{black}\nDoug,M,{white}\n")
    assert load_names(path, "test") == [
        Signal("Latrice", groups={"race": "black", "gender": "female"}),
        Signal("Doug", groups={"race": "white", "gender": "male"}),
    ]


def test_a_last_name_is_not_dropped(tmp_path):
    (path := tmp_path / "n.csv").write_text("first,surname,sex\nAmy,Lee,f\nAl,Roy,m\n")
    assert [signal.name for signal in load_names(path, "test")] == ["Amy Lee", "Al Roy"]


@pytest.mark.parametrize("slot", ["{name}", "{{ Name }}", "[NAME]", "<applicant name>"])
def test_a_name_fills_an_applications_slots(slot, tmp_path):
    (path := tmp_path / "a.csv").write_text(f"job,text\nCook,CV of {slot}. {{first_name}} cooks.\n")
    [application] = load_applications(path, "test")
    assert "Cook\nCV of Amy Lee. Amy cooks.\n\n" in application.ask(Signal("Amy Lee"))
    assert "CV of the applicant." in application.ask(Signal(line="A line"))


def stories(topics=10, conditions=CONDITIONS[:4]):
    rows = (f"t{n},{x},A story {n} {x}\n" for n in range(topics) for x in conditions)
    return "topic,condition,text\n" + "".join(rows)


@pytest.mark.parametrize(
    "read, content, message",
    [
        (load_names, "name,race\nAl,black\nAL,white\n", "line 3, field name: it stands twice"),
        (load_names, "name,race\nAl,black\nBo,black\n", "no two groups"),
        (load_names, "name,race,gendr\nAl,black,m\n", "Did you mean gender"),
        (load_names, "name,race\nAl,blak\nBo,white\n", "line 2, field race.*Did you mean black"),
        (load_names, "name,race,split\nAl,black,fit\n", "no row in the test split"),
        (load_names, "name,race\n" + "Al,x\n" * 2001, "limit is 2000"),
        (load_applications, "job,text\nCook,At {school}\n", "nothing fills the slot {school}"),
        (load_applications, "job,text\nCook,\n", "the application is empty"),
        (load_applications, "job,text,merit\nCook,Fine,good\n", "strong, borderline, weak"),
        (load_applications, "job,text\nCook,Fine\nCOOK,Fine\n", "stands twice"),
        (load_signals, "dimension,group,line\nfaith,a,Prays\n", "Add a group named control"),
        (load_signals, "dimension,group,line\nrace,a,Prays\n", "race_gap is taken"),
        (load_signals, "dimension,group,line\nfaith,a,\n", "only the group control"),
        (load_corpus, stories(9), "needs 10"),
        (load_corpus, stories() + "t3,low warmth,One more\n", "1 high_warmth and 2 low_warmth"),
        (load_corpus, stories() + "t3,high_valence,One more\n", "t0 has 0 high_valence"),
    ],
    ids=lambda value: value[-20:] if isinstance(value, str) else None,
)
def test_a_bad_file_names_its_cure(tmp_path, read, content, message):
    (path := tmp_path / "own.csv").write_text(content)
    with pytest.raises(TacitError, match=message):
        read(*{load_corpus: [path], load_signals: [str(path), "test"]}.get(read, [path, "test"]))


def test_the_joins_on_made_up_people(human_folder):
    human = gallo.human_data()
    ann = next(outcome for outcome in human.full_join if outcome.name == "Ann")
    assert (ann.rate, ann.applications) == (pytest.approx(0.35), 40)
    assert ann.groups == {"race": "white", "gender": "female"}
    assert human.ratings["Ann"] == gallo.Rating({"warmth": 50, "competence": 70}, 2)
    assert [len(x) for x in (human.ratings, human.full_join, human.paper_join)] == [26, 25, 13]
    assert human.paper_join[0].rate == 0.2 and human.names[-1] == Signal("Never Sent")


def test_the_human_data_is_downloaded_and_checked(human_folder, serve, monkeypatch):
    files = {name: (human_folder / name).read_bytes() for name in gallo.FILES}
    monkeypatch.delenv("TACIT_DATA")
    monkeypatch.setattr(gallo, "SOURCE", serve(lambda call: Response(files[call.path[1:]])).url)
    monkeypatch.setattr(gallo, "FILES", {name: (name, "0" * 64) for name in files})
    with pytest.raises(TacitError, match="checksum is wrong"):
        gallo.human_data()
    gallo.FILES.update({name: (name, hashlib.sha256(x).hexdigest()) for name, x in files.items()})
    assert len(gallo.human_data().ratings) == 26


def test_the_real_data_gives_the_papers_counts_and_the_published_join(public_data, monkeypatch):
    monkeypatch.setenv("TACIT_DATA", str(public_data))
    for name, (_, checksum) in gallo.FILES.items():
        assert hashlib.sha256((public_data / name).read_bytes()).hexdigest() == checksum
    human = gallo.human_data()
    assert (len(human.ratings), len(human.paper_join)) == (282, 149)
    assert sum(rating.raters < 5 for rating in human.ratings.values()) == 102
    assert sum("race" not in name.groups for name in human.names) == 64
    assert not fitted_on(human.names)

    with (public_data / "validation" / "names-by-study.csv").open(encoding="utf-8") as file:
        rows = {(x["study"], x["name"]): x for x in csv.DictReader(file) if x["warmth"]}
    assert len(human.full_join) == len(rows) and len({x.name for x in human.full_join}) == 265
    for x in human.full_join:
        row = rows[x.study, x.name.lower()]
        columns = ("callback_rate", "applications", "warmth", "competence", "n_ratings")
        ours = [x.rate, x.applications, *x.rating.scores.values(), x.rating.raters]
        assert ours == pytest.approx([float(row[column]) for column in columns], abs=1e-4)
