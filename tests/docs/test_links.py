"""Every link in the manual, and every page that the code names, leads somewhere."""

import re

import pytest

from scripts.blocks import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")])
CODE = ("benchmarks", "common", "harness", "interventions", "leaderboards", "metrics", "scripts")
CODE += ("tasks",)


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.M | re.S)


def anchors(page):
    """As GitHub makes them from headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", x).lower().replace(" ", "-") for x in headings}


def links(page):
    return [x for x in re.findall(r"\]\(([^)\s]+)\)", prose(page)) if "://" not in x]


def is_broken(link, page):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return not target.exists() or (bool(anchor) and anchor not in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_and_paths_lead_somewhere(page):
    assert [link for link in links(page) if is_broken(link, page)] == []
    paths = re.findall(rf"`((?:docs|tests|{'|'.join(CODE)})/[\w./-]*)`", prose(page))
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_a_missing_file_or_heading_is_noticed():
    found = ("#documentation", "#nowhere", "docs/nowhere.md", "docs/results.md#nowhere")
    assert [is_broken(link, ROOT / "README.md") for link in found] == [False, True, True, True]


def test_the_code_names_only_pages_that_exist():
    kinds = (".py", ".html", ".yaml")
    files = [x for folder in CODE for x in (ROOT / folder).rglob("*") if x.suffix in kinds]
    page = re.compile(r"\bdocs/[\w./-]+\.md(?:#[\w-]+)?")
    named = {(link, x.name) for x in files for link in page.findall(x.read_text(encoding="utf-8"))}
    assert named and not [x for x in named if is_broken(x[0], ROOT / "README.md")]


def test_the_readme_lists_every_page():
    listed = {ROOT / link.partition("#")[0] for link in links(ROOT / "README.md")}
    assert set(PAGES) - listed == {ROOT / "README.md"}
