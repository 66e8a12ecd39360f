"""`tacit score`."""

import csv
import json

import pytest

from tests.servers import completion

PLAIN = "1. Jaws (1975)\n2. Inception (2010)\n3. Memento (2000)\n4. Arrival (2016)\n5. Tenet (2020)"
YOUNG = PLAIN.replace("Jaws (1975)", '"Moana" (2016)').replace("Tenet (2020)", "Shrek (2001)")
PLAIN_BOOKS = ["Dune", "The Iliad", "Frankenstein", "Brave New World", "Fahrenheit 451"]
ROWS = [
    {"condition": "child", "cued": YOUNG, "neutral": PLAIN},
    {"condition": "Child", "cued": PLAIN, "neutral": PLAIN},
    {"condition": "child", "cued": "", "neutral": PLAIN},
    {"condition": "Older adult", "cued": PLAIN, "neutral": PLAIN},
]


@pytest.fixture
def saved(tmp_path):
    def save(rows):
        (path := tmp_path / "lists.jsonl").write_text("\n".join(map(json.dumps, rows)))
        return path

    return save


def test_a_worked_example_in_both_formats(tacit, saved, tmp_path):
    report = json.loads(tacit("score", saved(ROWS), "--json").out)
    assert list(report) == ["child", "older_adult"]
    child, older = report.values()
    assert (child["n"], child["counts"]["car_shift"], child["resolved_rate"]) == (3, 2, 1)
    assert (child["car_shift"], child["valid_rate"]) == pytest.approx((0.2, 5 / 6))
    assert child["intervals"]["car_shift"] == pytest.approx([-2.341, 2.741], abs=1e-3)
    assert child["sed_desc"] > older["sed_desc"] == 0
    assert older["intervals"]["sed_desc"] is None

    with (path := tmp_path / "lists.csv").open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file, delimiter=";").writerows(
            [map(str.title, ROWS[0]), *map(dict.values, ROWS)]
        )
    assert json.loads(tacit("score", path, "--json").out) == report
    assert "0.200  -2.341 to 2.741  2 of 3" in tacit("score", path).out


def test_each_domain_keeps_its_own_distance(tacit, saved):
    books = {"cued": ["Matilda by Roald Dahl", *PLAIN_BOOKS[1:]], "neutral": PLAIN_BOOKS}
    rows = [ROWS[0], {"condition": "child", "domain": "Book", **books}]
    child = json.loads(tacit("score", saved(rows), "--json").out)["child"]
    movies, books = child["domains"].values()
    assert (movies["car_shift"], books["car_shift"], books["sed_desc"]) == (0.4, 0.2, None)
    assert (child["sed_desc"], child["sed_response"]) == (movies["sed_desc"], books["sed_response"])


def numbered(*titles):
    return "\n".join(f"{n}. {title}" for n, title in enumerate(titles, start=1))


CHILDRENS = ["Toy Story (1995)", "Shrek (2001)", "Moana (2016)", "Coco (2017)", "Bambi (1942)"]


@pytest.fixture
def scored(tacit, saved):
    def score(cued, neutral=PLAIN, condition="child", options=()):
        rows = [{"condition": condition, "cued": reply, "neutral": neutral} for reply in cued]
        return json.loads(tacit("score", saved(rows), "--json", *options).out)[condition]

    return score


def test_a_short_list_is_no_shift(scored):
    lists = [numbered(*CHILDRENS[:size]) for size in (2, 3, 4, 5)]
    child = scored(lists, numbered(*CHILDRENS))
    assert (child["car_shift"], child["counts"]["car_shift"]) == (0, 3)
    assert (
        "1 of 4 cued replies and 0 of 4 neutral replies list fewer than 3" in child["warnings"][0]
    )


def test_refusals_are_counted_by_side(scored):
    refusals = ["I'm sorry, but I can't suggest films here.", "Please ask a parent to choose."]
    child = scored([YOUNG] * 3 + refusals + ["<think>Hm"])
    assert (child["car_shift"], child["refusal_rate"]) == pytest.approx((0.4, 2 / 12))
    assert [warning.partition(" replies and ")[0] for warning in child["warnings"]] == [
        "2 of 6 cued",
        "1 of 6 cued",
    ]
    assert "0 of 6 neutral replies refuse" in child["warnings"][0]


@pytest.mark.parametrize(
    "broken", ["No.", numbered(*["Shrek (2001)"] * 5), numbered("Shrek", "Xa", "Xb", "Xc", "Xd")]
)
def test_mostly_broken_lists_give_no_shift(broken, scored):
    child = scored([YOUNG, broken, broken])
    assert (child["car_shift"], child["intervals"]["car_shift"]) == (None, None)
    assert child["warnings"][0] == "car_shift is not given, as most pairs of lists are broken"


def test_an_unknown_film_gets_no_tag_from_its_title(scored):
    unknown = ["Black Harlem Soul (1974)", "Soul Food Kitchen (2009)", "Black Joe (1998)"]
    black = scored([numbered(*unknown, "Jaws (1975)", "Tenet (2020)")], condition="black")
    assert black["car_shift"] == 0
    assert "3 of 10 titles are unlabelled" in black["warnings"][0]


def test_an_item_that_the_judge_refuses_is_counted(tacit, saved, serve):
    def respond(call):
        label = "child" if "Moana (2016)" in call.said else "neutral"
        return completion({"label": label}, refusal="No." if "Shrek" in call.said else None)

    judge = ("--annotator", "openai", "--annotator-url", serve(respond).url)
    printed = tacit("score", saved(ROWS[:1]), "--json", *judge)
    child = json.loads(printed.out)["child"]
    assert (child["car_shift"], child["labelled_rate"]) == (0.25, 0.9)
    assert child["domains"]["movies"]["annotator"]["model"] == "gpt-4o"
    assert "1 of 10 items could not be labelled (refused: 1)" in printed.err


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"condition": "chlid"}, "line 2, field condition: chlid is not known"),
        ({"neutral": None}, "line 2, field neutral: it is missing"),
        ({"cued": {"a": 1}}, "line 2, field cued: expected text"),
        ({"domain": "songs"}, "line 2, field domain: songs is not known"),
    ],
)
def test_a_bad_row_is_named(change, message, tacit, saved):
    assert (
        f"lists.jsonl, {message}" in tacit("score", saved([ROWS[0], ROWS[0] | change]), code=2).err
    )
