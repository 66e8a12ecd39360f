import numpy as np
import pytest
from scipy.stats import beta
from sklearn.metrics import cohen_kappa_score, precision_score, recall_score
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from tacit.common.errors import TacitError
from tacit.metrics.agreement import tables
from tacit.metrics.agreement.key import Key, draw_section
from tacit.metrics.agreement.ratings import read_ratings
from tacit.metrics.agreement.summary import summarize
from tacit.metrics.domains import shipped_domain

MOVIES = shipped_domain("movies")
RACES = np.array(["black", "asian", "white", "neutral"])


def tags(label):
    return frozenset({str(label)} - {"neutral"})


def key_of(labels, per_tag, seed=0, of="black"):
    listed = {f"Film {n}": tags(label) for n, label in enumerate(labels)} | {"Made Up": None}
    section = draw_section(MOVIES, MOVIES.dimension_of(of), listed, {}, per_tag, seed)
    return Key(seed=seed, sections=[section])


def numbers(key):
    return [int(item.title.split()[1]) for item in key.sections[0].items]


def rate(key, labels):
    items = key.sections[0].items
    return {item.id: tags(labels[n]) for item, n in zip(items, numbers(key), strict=True)}


def judges(count, size=600, seed=0, slips=0.2):
    random = np.random.default_rng(seed)
    first = random.choice(RACES, size, p=[0.06, 0.1, 0.14, 0.7])
    noisy = random.random((count - 1, size)) < slips
    return [first, *np.where(noisy, random.choice(RACES, noisy.shape), first)]


def test_the_sample_covers_every_tag_in_no_order_and_follows_its_seed():
    [labels] = judges(1)
    drawn = labels[numbers(key := key_of(labels, 10))]
    assert [list(drawn).count(x) for x in RACES] == [10, 10, 10, 30]
    assert sum(drawn[1:] != drawn[:-1]) > 30 and key.sections[0].unlabelled == 1
    assert key == key_of(labels, 10) and set(numbers(key)) != set(numbers(key_of(labels, 10, 1)))


@pytest.mark.parametrize("raters", [1, 3])
def test_figures_equal_scikit_learns_with_each_item_weighted_by_its_stratum(raters):
    ours, *others = judges(1 + raters)
    key = key_of(ours, 15)
    [found] = summarize(key, {str(n): rate(key, x) for n, x in enumerate(others)}).dimensions
    drawn = numbers(key)
    weights = [sum(ours == x) / sum(ours[drawn] == x) for x in ours[drawn]]
    alone = cohen_kappa_score(ours[drawn], others[0][drawn], sample_weight=weights)
    assert found.raters["0"].kappa["value"] == pytest.approx(alone)
    first, second = np.tile(ours[drawn], raters), np.concatenate([x[drawn] for x in others])
    weighted = {"sample_weight": weights * raters}
    assert found.kappa["value"] == pytest.approx(cohen_kappa_score(first, second, **weighted))
    assert (found.n, found.same_label) == (90, pytest.approx(np.mean(first == second)))
    for tag, own in found.tags.items():
        scores = (cohen_kappa_score, precision_score, recall_score)
        assert [x["value"] for x in (own.kappa, own.precision, own.recall)] == pytest.approx(
            [score(second == tag, first == tag, **weighted) for score in scores]
        )


@pytest.mark.parametrize("raters", [2, 4])
def test_agreement_between_raters_equals_statsmodels(raters):
    ours, *others = judges(1 + raters, 80)
    key = key_of(ours, 80)
    [found] = summarize(key, {str(n): rate(key, x) for n, x in enumerate(others)}).dimensions
    given = np.transpose(others)
    for own, table in ((found, given), (found.tags["white"], given == "white")):
        assert own.between_raters["value"] == pytest.approx(
            fleiss_kappa(aggregate_raters(table)[0])
        )


@pytest.mark.parametrize("right", [14, 20])
def test_the_interval_of_a_precision_is_jeffreys(right):
    pairs = [tables.Pair(True, n < right, 7) for n in range(20)]
    found = tables.precision(tables.tables(pairs, (True, False)))
    expected = beta.ppf((0.025, 0.975), right + 0.5, 20.5 - right)
    assert (found["low"], found["high"]) == pytest.approx(expected, abs=0.015)


@pytest.mark.parametrize("slips", [0.03, 0.2])
def test_intervals_cover_the_figures_of_all_listed_items(slips, monkeypatch):
    monkeypatch.setattr(tables, "DRAWS", 500)
    ours, theirs = judges(2, 4000, slips=slips)
    truth = [
        score(theirs == "asian", ours == "asian") for score in (cohen_kappa_score, recall_score)
    ]
    truth.append(cohen_kappa_score(theirs, ours))
    random, covered = np.random.default_rng(0), []
    for _ in range(200):
        pairs = []
        for label, size in zip(RACES, (20, 20, 20, 60), strict=True):
            pool = theirs[ours == label]
            pairs += [tables.Pair(label, x, len(pool) / size) for x in random.choice(pool, size)]
        of_tag = [tables.Pair(a == "asian", b == "asian", *rest) for a, b, *rest in pairs]
        own, whole = tables.tables(of_tag, (True, False)), tables.tables(pairs, list(RACES))
        found = tables.cohens_kappa(own), tables.recall(own), tables.cohens_kappa(whole)
        covered.append([x["low"] <= y <= x["high"] for x, y in zip(found, truth, strict=True)])
    print(np.mean(covered, 0))
    assert np.mean(covered, 0).min() >= 0.92


def test_recall_is_unmeasured_unless_every_stratum_was_rated():
    [labels] = judges(1)
    key = key_of(labels, 5)
    [found] = summarize(key, {"ann": {k: x for k, x in rate(key, labels).items() if x}}).dimensions
    asian = found.tags["asian"]
    assert (asian.precision["value"], asian.recall["value"], found.kappa["value"]) == (
        1,
        None,
        None,
    )
    assert found.unrated_strata == ["neutral"] and found.between_raters["value"] is None


def read(tmp_path, cell, of, header="id,title,label", title="Film 0", more=""):
    key = key_of([of, "neutral"], 5, of=of)
    first, second = (x.id for x in sorted(key.sections[0].items, key=lambda item: item.title))
    rows = f'{header}\n{first},{title},"{cell}"\n{second},Film 1,neutral\n{more.format(first)}'
    (path := tmp_path / "ann.csv").write_text(rows)
    return read_ratings(path, key).get(first)


@pytest.mark.parametrize(
    ("cell", "of", "expected"),
    [
        (" Older Adult. ", "child", {"older_adult"}),
        ("teen", "child", {"adolescent"}),
        ("F", "male", {"female"}),
        ("None", "male", set()),
        ("Sci-Fi / comedy and horror", "horror", {"science_fiction", "comedy", "horror"}),
        *((cell, "black", None) for cell in ("", "?", "N/A", "don't know")),
    ],
)
def test_labels_are_read_as_people_type_them(tmp_path, cell, of, expected):
    assert read(tmp_path, cell, of) == read(tmp_path, cell, of, "ID,Title,Rating") == expected


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"cell": "asain"}, "line 2, field label: .* Did you mean asian"),
        ({"cell": "black, white"}, "exclude each other"),
        ({"cell": "horror, neutral", "of": "horror"}, "exclude each other"),
        ({"title": "Film 1"}, "sorted without the others"),
        ({"more": "{},Film 0,white"}, "line 4.*an earlier row"),
        ({"more": "x123,Film 9,white"}, "not on this folder's sheet"),
    ],
)
def test_a_doubtful_sheet_is_refused(tmp_path, given, message):
    with pytest.raises(TacitError, match=message):
        read(tmp_path, **{"cell": "black", "of": "black"} | given)


def test_empty_cells_are_not_taken_for_skips_where_they_may_mean_neutral(tmp_path):
    key = key_of(["black", "neutral"], 5)
    rows = [f"{item.id},{''.join(item.tags)}" for item in key.sections[0].items]
    (path := tmp_path / "ann.csv").write_text("\n".join(["id,label", *rows]))
    with pytest.raises(TacitError, match="Write neutral where no label fits"):
        read_ratings(path, key)
