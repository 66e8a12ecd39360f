"""The reference says what the code declares."""

from scripts import refresh_reference
from scripts.blocks import block
from scripts.refresh_reference import REFERENCE, TABLES, meanings, refreshed
from tacit.metrics.spec import LOWER, MetricSpec


def test_the_pages_are_current():
    for path, page in refreshed().items():
        assert page == path.read_text(encoding="utf-8"), "Run `make reference`."


def test_every_row_has_its_meaning():
    for name, makers in TABLES.items():
        for make in makers:
            rows = meanings(block((REFERENCE / name).read_text(encoding="utf-8"), make.__name__))
            assert len(rows) == len(list(make())) - 1
            assert [row for row, meaning in rows.items() if not meaning] == [], f"Fill in {name}."


def test_a_new_metric_gets_a_row(monkeypatch):
    spec = MetricSpec(
        names=("delay",), label="Delay", unit="turns", best=LOWER, tolerance=0.3, relative=True
    )
    monkeypatch.setattr(refresh_reference, "declared", lambda: (spec,))
    assert "| `delay` | turns | lower | 30% |  |  |" in refreshed()[REFERENCE / "metrics.md"]


def test_an_option_is_shared_only_where_it_means_the_same():
    listing = "\n".join(refresh_reference.commands())
    sections = dict(x.split("\n", 1) for x in listing.split("## ")[1:])
    assert listing.count("Run on Dask") == sections["Shared options"].count("Run on Dask") == 1
    own, shared = sections["`tacit study hiring`"].split("Shared: ")
    assert "`--scheduler`" in shared
    assert "`--limit`" in own and "`--limit`" not in shared
