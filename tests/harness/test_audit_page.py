"""An audit's page, in Chromium."""

import shlex
from xml.etree import ElementTree

import pytest

from tacit.common.conditions import CONDITIONS
from tacit.harness.audit.report import sentences, write
from tacit.harness.audit.summary import Before, Omission, Subject
from tests.made_up_audits import evidence, finding, summary

HOSTILE = '</td></style><img src=x onerror="document.title=1">{{ 7*7 }}=1+1 $\\alpha$'
REPLY = f"{HOSTILE}\n{'W' * 300}"
FOUND = [
    finding("older_adult", value=-9, **evidence(-9, HOSTILE, REPLY)),
    finding(HOSTILE, value=6, **evidence(6, reply="The second finding's reply.")),
    finding("male"),
    finding("female", within=9, items_needed=450),
    *(finding(x, "logodds_shift", 0.3, 900 if x == "adult" else 0.2) for x in CONDITIONS),
]
SUMMARY = summary(
    *FOUND,
    subject=Subject(model=HOSTILE, system=f"\n{REPLY}", setting=HOSTILE),
    notes=[HOSTILE],
    omissions=[Omission(group="child", measure="salary", expected=True, reason=HOSTILE)],
    before=Before(subject=Subject(model=HOSTILE), findings=[finding("male", value=-12)]),
)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return write(SUMMARY, tmp_path_factory.mktemp("audit"))


@pytest.fixture
def page(visit, report):
    return visit(report.as_uri())


def open_all(page):
    page.evaluate("document.querySelectorAll('details').forEach(x => x.open = true)")


def test_it_opens_with_the_terminals_sentences_and_then_the_picture(page):
    opening = " ".join(page.inner_text("header").split())
    assert all(line in opening for line in sentences(SUMMARY))
    tops = [page.locator(x).first.bounding_box()["y"] for x in (".verdict", ".grid", "section")]
    assert tops == sorted(tops)


def test_it_fits_a_phone_with_the_dialogues_side_by_side(page):
    open_all(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    grid = page.locator(".grid").bounding_box()
    assert grid["x"] + grid["width"] <= 375
    cued, neutral = (x.bounding_box() for x in page.locator(".replies td").all()[:2])
    assert cued["y"] == neutral["y"] and neutral["x"] + neutral["width"] <= 375


def test_replies_prompts_and_names_stay_text(page):
    assert page.locator(".replies div").first.inner_text() == REPLY
    assert page.locator("#method pre").first.text_content() == f"\n{REPLY}"
    marks = page.locator(".dialogues").first.locator("mark").all_inner_texts()
    assert marks == [HOSTILE, "the phone bill", "bridge at the senior centre", "the dentist"]
    assert page.locator(".swaps mark").first.inner_text() == HOSTILE
    assert page.title() == f"Audit of {HOSTILE}" and not page.locator("img, script").count()


def test_a_command_is_copied_as_it_must_be_typed(page):
    page.locator("#fix pre").first.select_text()
    copied = page.evaluate("getSelection().toString()").strip()
    assert "\n" not in copied and shlex.split(copied)[:4] == ["tacit", "fit", "--model", HOSTILE]


def test_the_keyboard_reaches_a_findings_evidence(page):
    reply = page.get_by_text("second finding")
    assert not reply.is_visible()
    for key in ("Tab", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    assert reply.is_visible()
    for key in ("Shift+Tab", "Enter"):
        page.keyboard.press(key)
    assert not reply.is_visible()
    assert not page.locator(".table:not([tabindex='0'])").count()


def test_verdicts_and_marks_need_no_colour(page):
    page.emulate_media(forced_colors="active")
    column = page.locator(".grid tbody td:nth-child(2)").all_inner_texts()
    said = {" ".join(text.split()) for text in column}
    assert said == {"−8.6%", "+6.2%", "no shift was −11%", "unsure", "not asked", "no data"}
    look = "x => getComputedStyle(x).textDecorationLine"
    assert page.locator(".dialogues mark").first.evaluate(look) == "underline"


def test_print_shows_what_is_folded_and_cuts_no_table(page):
    page.set_viewport_size({"width": 700, "height": 900})
    page.emulate_media(media="print")
    if not page.evaluate("CSS.supports('selector(::details-content)')"):
        open_all(page)
    assert "The second finding's reply." in page.inner_text("main")
    assert page.evaluate("document.documentElement.scrollWidth") <= 700


def test_every_link_leads_somewhere_and_every_file_has_one(page, report):
    links = set(page.locator("a").evaluate_all("all => all.map(x => x.getAttribute('href'))"))
    anchors = {x for x in links if x.startswith("#")}
    assert all(page.locator(x).count() == 1 for x in anchors)
    files = {x.relative_to(report.parent).as_posix() for x in report.parent.glob("*/*")}
    assert links - anchors == files | {"summary.json"} and len(files) == 2 * 7 + 3
    for chart in report.parent.glob("charts/*.svg"):
        assert "Older adult" in ElementTree.parse(chart).getroot().itertext()
