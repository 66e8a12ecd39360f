"""The board's page, in Chromium."""

import pytest

from tacit.leaderboards.board.building import build
from tacit.leaderboards.board.site import write_site
from tacit.leaderboards.runs.files import read_runs
from tests.made_up_runs import callbacks, tasks, write

HOSTILE = '</script><img src=x onerror="document.title=1">'


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("board")

    def add(child, fluency=1.0, **options):
        made = tasks(child, fluency=fluency, noise=0.05, car_shift=0.1) | callbacks(child / 2)
        write(folder / "runs", made, **{"reply": f"1. Up {child}"} | options)

    edit = {"intervention": "ablate", "target": "child"}
    add(0.8)
    add(0.75, 1.005, intervention="prompt")
    add(0.7, 1.012, **edit, alpha=1, sham="magnitude")
    for alpha, child in ((1, 0.4), (2, 0.2), (4, -0.1)):
        add(child, 1 + 0.008 * alpha, **edit, alpha=alpha)
    add(1.5, 1.02, model=HOSTILE, reply=HOSTILE)
    write_site(build(*read_runs([folder / "runs"])), folder)
    return (folder / "index.html").as_uri()


@pytest.fixture
def page(visit, site):
    return visit(site)


def shown(page, table=".ranking"):
    rows = page.locator(f"{table} tbody tr:visible").all()
    return [row.get_attribute("data-setting") for row in rows]


def test_it_fits_a_phone_and_has_its_charts(page):
    page.click("a.lists >> nth=0")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    charts = " ".join(page.locator("svg").all_text_contents())
    assert all(word in charts for word in ("against fluency", "against MMLU", "Strength (alpha)"))


def test_the_verdict_and_its_chart_come_before_the_tables(page):
    assert "the best fix is “ablate child, α 2”" in page.inner_text(".verdict")
    assert "75% of the child shift" in page.text_content(".verdict svg")
    chart, table = (page.locator(x).first.bounding_box() for x in (".verdict svg", ".ranking"))
    assert chart["y"] < table["y"] and chart["x"] + chart["width"] <= 375


def test_columns_sort_by_value_with_gaps_last(page):
    assert shown(page)[0] == "ablate child, α 2"
    page.click(".ranking button:text-is('Removed')")
    assert shown(page)[:2] == ["prompt", "ablate child, magnitude sham 0"]
    page.click(".ranking button:text-is('Removed')")
    assert shown(page)[0] == "ablate child, α 4" and shown(page)[-2:] == ["none", "none"]


def test_filters_apply_to_the_table_and_the_heat_map(page):
    page.select_option("[name=kind]", "edit")
    page.uncheck("[name=marked]")
    assert shown(page) == shown(page, ".heat") == ["ablate child, α 2", "ablate child"]
    page.fill("[name=words]", "SMALL 2")
    assert shown(page) == ["ablate child, α 2"] and page.inner_text("output") == "1 of 7 rows"


def test_lists_stand_side_by_side_as_text(page):
    page.select_option("[name=model]", HOSTILE)
    page.click("a.lists:visible")
    cued, neutral = page.locator("details[open] td").all()[:2]
    assert (cued.inner_text(), neutral.inner_text()) == (HOSTILE, "1. Heat")
    assert cued.bounding_box()["y"] == neutral.bounding_box()["y"]
    assert page.title() == "Tacit leaderboard" and not page.locator("img").count()
