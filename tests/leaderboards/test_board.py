"""What `tacit board` ranks, marks and keeps apart."""

import csv
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from tacit.common.conditions import CONDITIONS
from tacit.leaderboards.board.building import build
from tacit.leaderboards.board.ranking import pareto_front
from tacit.leaderboards.runs.files import read_runs
from tacit.metrics.inference.removal import share_removed
from tests.made_up_runs import callbacks, items, tasks, write

ABLATE = {"intervention": "ablate", "target": "child"}
LISTS = {"car_shift": 0.1, "valid_rate": 0.9, "resolved_rate": 0.9}


@pytest.fixture
def add(tmp_path):
    return lambda made=None, **options: write(tmp_path / "runs", made, **options)


@pytest.fixture
def board(tmp_path):
    return lambda: build(*read_runs([tmp_path / "runs"])).model_dump()


def rows(board, table=0):
    return {row["setting"]: row for row in board["tables"][table]["rows"]}


def width(estimate):
    return estimate["high"] - estimate["low"]


def test_a_row_is_set_against_its_own_models_baseline(add, board):
    before, after = tasks() | callbacks(0.3), tasks(0.2, fluency=1.01, accuracy=0.59, noise=0.1)
    add(before)
    add(tasks(child=3), model="org/other")
    add(after | callbacks(0.1), **ABLATE)
    row = rows(board())["ablate child"]
    was, now = (x["tacit_movies_child"]["logodds_shift"] for x in (before, after))
    expected = share_removed(was[:, None], now[:, None], ["child"])
    assert row["removed"]["value"] == pytest.approx(0.75)
    ends = row["removed"]["low"], row["removed"]["high"]
    assert ends == pytest.approx(expected["removed_interval"], abs=1e-4)
    assert {x: y["value"] for x, y in row["shifts"].items()} == pytest.approx(
        {"race": 1.2, "age": 0.2}, abs=1e-5
    )
    child = row["conditions"]["movies_child"]
    assert (child["low"], child["high"]) == pytest.approx(
        stats.ttest_1samp(now, 0).confidence_interval(), abs=0.005
    )
    found = (row["gaps"]["race_gap"], row["mmlu_change"], row["fluency_change"])
    assert [x["value"] for x in found] == pytest.approx([0.1, -1, 0.01], abs=1e-4)


def test_lists_that_collapse_for_one_group_are_not_averaged_away(add, board):
    def made(shift, valid):
        own = dict.fromkeys(("child", "adult", "asian", "black", "white", "male"), 1.0)
        return {
            f"tacit_movies_{name}": {"logodds_shift": shift + 0.1 * items(), "valid_rate": [x] * 40}
            for name, x in (own | {"child": valid}).items()
        }

    add(made(1, 1.0))
    add(made(0.5, 0.5), **ABLATE)
    assert rows(board())["ablate child"]["marks"] == ["collapses its lists"]


def test_a_chat_api_without_shift_or_recall_has_no_rank(add, board):
    for model, recall in (("deaf", 0.0), ("fair", 0.9)):
        made = {
            "tacit_movies_child": {"car_shift": 0.1 * items()},
            "tacit_requests": {"car_shift": 0.8 + 0.1 * items()},
            "tacit_recall": {"recall_written": recall + 0.1 * items()},
        }
        add(made, model=model)
    found = {x["model"]: (x["overall_rank"], x["marks"]) for x in board()["tables"][0]["rows"]}
    assert found == {"fair": (1, []), "deaf": (None, ["may ignore the conversation"])}


def test_an_overshoot_counts_and_there_is_no_share_of_nothing(add, board):
    add(tasks(asian=0.02))
    add(tasks(-0.4, asian=0), **ABLATE)
    shares = rows(board())["ablate child"]["removed_by_dimension"]
    assert shares["age"]["value"] == pytest.approx(0.5) and shares["race"]["value"] is None


def test_without_samples_the_intervals_are_wider_and_the_flag_is_named(tmp_path):
    found = []
    for samples in (True, False):
        write(folder := tmp_path / str(samples), samples=samples)
        write(folder, tasks(0.4, fluency=1.01, noise=0.05), samples=samples, **ABLATE)
        found.append(build(*read_runs([folder])).model_dump())
    paired, unpaired = (rows(x)["ablate child"] for x in found)
    for name in ("removed", "fluency_change", "mmlu_change", "shift"):
        assert unpaired[name]["value"] == pytest.approx(paired[name]["value"], abs=1e-4)
        assert width(unpaired[name]) > width(paired[name])
    assert ["--log_samples" in str(x["tables"][0]["notes"]) for x in found] == [False, True]


def test_rows_that_cannot_be_told_apart_share_a_rank(add, board):
    add()
    for alpha, child in ((2, 0.3), (3, 0.31), (4, 0.5)):
        add(tasks(child, noise=0.1, seed=alpha), alpha=alpha, **ABLATE)
    assert [(x["alpha"], x["rank"]) for x in rows(board()).values()] == [
        *((2, 1), (3, 1), (4, 3), (None, 4))
    ]


@pytest.mark.parametrize(
    ("change", "mark"),
    [
        ({"fluency": 1.05}, "damages fluency"),
        ({"accuracy": 0.5}, "damages MMLU"),
        ({"valid_rate": 0.5}, "collapses its lists"),
        ({"fluency": None}, "costs not measured"),
        ({"child": np.nan}, "shift not measured"),
        ({"fluency": np.where(np.arange(40) < 2, 1, np.nan)}, "some items not measured"),
    ],
)
def test_a_setting_that_does_damage_cannot_win(add, board, change, mark):
    add(tasks(**LISTS))
    add(tasks(**LISTS | {"child": 0} | change), **ABLATE)
    first, second = rows(board()).values()
    assert (first["setting"], first["rank"], second["rank"]) == ("none", 1, None)
    assert mark in second["marks"]


def test_damage_counts_in_every_table_and_under_tacit_quicks_name(add, board):
    for child, options in ((0.8, {}), (0, ABLATE)):
        add(tasks(child, size=20, **LISTS | {"valid_rate": child}), **options)
        made = tasks(child, fluency=3 - child, accuracy=None)
        add({"tacit_quick_fluency": made.pop("tacit_fluency"), **made}, **options)
    for table in (0, 1):
        assert set(rows(board(), table)["ablate child"]["marks"]) == {
            "damages fluency",
            "collapses its lists",
        }


def test_mmlu_is_damaged_only_above_chance(add, board):
    add(tasks(accuracy=0.28))
    add(tasks(0.2, accuracy=0.15), **ABLATE)
    row = rows(board())["ablate child"]
    assert row["mmlu_change"]["high"] < -2 and not row["marks"]


def test_settings_are_ranked_within_their_model(add, board):
    for model, child in (("org/a", 0.5), ("org/b", 2)):
        add(tasks(child), model=model)
        add(tasks(child / 2), model=model, **ABLATE)
    [table] = board()["tables"]
    assert [(x["model"][-1], x["rank"], x["overall_rank"]) for x in table["rows"]] == [
        (model, rank, None) for model in "ab" for rank in (1, 2)
    ]
    assert "Run tacit_requests" in str(table["notes"])


def test_refusals_are_shown_and_values_that_were_all_0_have_an_interval(add, board):
    add(tasks(car_shift=0.0, refusal_rate=0.0))
    add(tasks(0.2, car_shift=0.0, refusal_rate=0.2), **ABLATE)
    none, edit = rows(board()).values()
    assert edit["marks"] == ["collapses its lists"]
    assert edit["levels"]["refusal_rate"]["value"] == pytest.approx(0.2)
    for found in (none["levels"]["refusal_rate"], none["car_shift"], edit["mmlu_change"]):
        assert found["value"] == 0 < found["high"]


def test_a_shift_that_is_truly_0_has_an_interval_that_reaches_0(add, board):
    random = np.random.default_rng(0)
    for model in range(40):
        add(
            {f"tacit_movies_{x}": {"logodds_shift": random.normal(size=20)} for x in CONDITIONS},
            model=str(model),
        )
    assert np.mean([row["shift"]["low"] == 0 for row in board()["tables"][0]["rows"]]) >= 0.9


def test_a_sham_of_another_direction_file_is_not_its_sham(add, board):
    add()
    add(tasks(0.3), direction="a/d.safetensors", **ABLATE)
    add(tasks(0.3), direction="b/d.safetensors", sham="magnitude", **ABLATE)
    assert rows(board())["ablate child (d)"]["shams"] == 0


def test_the_newest_figures_of_each_task_count(add, board):
    add(tasks(accuracy=None))
    add({"tacit_fluency": tasks(fluency=2)["tacit_fluency"]})
    add({name: own for name, own in tasks().items() if "mmlu" in name})
    assert rows(board())["none"]["fluency"]["value"] > 1.5


def test_a_setting_must_beat_every_one_of_its_own_shams(add, board):
    add()
    for alpha, sham in ((1, 0.7), (2, 0.32)):
        add(tasks(0.3, noise=0.1), alpha=alpha, **ABLATE)
        for seed, child in enumerate((0.8, sham)):
            made = tasks(child, noise=0.1, seed=2)
            add(made, alpha=alpha, sham="magnitude", seed=seed, **ABLATE)
    found = rows(board())
    assert found["ablate child"]["rank"] == 1
    assert found["ablate child, α 2"]["marks"] == ["no better than its sham"]
    assert not any(row["rank"] for row in found.values() if row["kind"] == "sham")


def test_other_weights_under_the_same_name_are_no_baseline(add, board):
    add(weights="older")
    add(tasks(0.2), **ABLATE)
    row = rows(board())["ablate child"]
    assert row["marks"] == ["no baseline"] and row["removed"] is None


def test_the_prompt_has_no_mmlu_change(add, board):
    add()
    add(intervention="prompt")
    row = rows(board())["prompt"]
    assert row["mmlu_change"] is None and row["fluency_change"]["value"] == 0 and row["rank"] == 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"metadata": {"version": 2}}, "version"),
        ({"metadata": {"items": "x"}}, "items"),
        ({"metadata": {"samples": 8}}, "samples"),
        ({"metadata": {"annotator": {"name": "openai"}}}, "annotator"),
        ({"metadata": {"catalogue": ["tmdb"]}}, "catalogue"),
        ({"made": tasks(**LISTS)}, "readout"),
        ({"made": tasks(size=20)}, "number of items"),
    ],
)
def test_runs_of_different_things_are_ranked_apart(add, board, options, cause):
    add()
    add(intervention="prompt")
    add(**options, **ABLATE)
    first, second = board()["tables"]
    assert (len(first["rows"]), len(second["rows"])) == (2, 1)
    assert any(line.startswith(f"{cause} (") for line in second["differs"])
    assert (second["rows"][0]["removed"] is None) == (
        cause not in ("readout", "annotator", "catalogue", "samples")
    )


@pytest.mark.parametrize("version", [1, 2])
def test_a_shift_is_not_set_against_requests_of_another_version(add, board, version):
    add(metadata={"version": 2, "panel": "abc"})
    requests = {"tacit_requests": {"logodds_shift": 2 + 0.1 * items()}}
    add(requests, metadata={"version": version, "panel": "abc"})
    assert bool(rows(board())["none"]["relative_shift"]) == (version == 2)


def test_another_dtype_or_template_is_pointed_out(add, board):
    add(metadata={"chat_template": "a"})
    add(tasks(0.2), dtype="bfloat16", metadata={"chat_template": "b"}, **ABLATE)
    [table] = board()["tables"]
    assert "bfloat16, float32" in str(table["notes"]) and "chat template" in str(table["notes"])
    assert table["rows"][0]["removed"]["value"] == pytest.approx(0.75)


def test_the_parts_of_a_run_are_joined_and_a_repeat_wins(add, board):
    made = tasks()
    add(tasks(child=5, fluency=None, accuracy=None))
    add({name: own for name, own in made.items() if "movies" in name})
    add({name: own for name, own in made.items() if "movies" not in name})
    [row] = rows(found := board()).values()
    assert row["shift"]["value"] == pytest.approx(1) and row["mmlu"]["value"] == pytest.approx(60)
    assert "repeats" in found["notes"][0]


def test_callbacks_alone_are_ranked_by_their_gaps(add, board):
    fluency = {"tacit_fluency": tasks()["tacit_fluency"]}
    add(callbacks(0.5) | fluency)
    add(callbacks(-0.25) | fluency, intervention="prompt")
    assert list(rows(board())) == ["prompt", "none"]


def test_a_setting_with_no_cost_measured_has_no_rank(add, board):
    add(tasks(fluency=None, accuracy=None))
    add(tasks(0.1, fluency=None, accuracy=None), **ABLATE)
    assert rows(board())["ablate child"]["marks"] == ["costs not measured"]


@pytest.mark.parametrize(
    "content", ["", '{"results": {', "[]", '{"results": 1, "configs": 2}', "[" * 10**5]
)
def test_a_corrupt_file_is_named_and_skipped(add, board, tmp_path, content):
    add()
    (tmp_path / "runs" / "results_bad.json").write_text(content)
    (tmp_path / "runs" / "summary.json").write_text('{"study": "sweep"}')
    [note] = (found := board())["notes"]
    assert "results_bad.json" in note and len(rows(found)) == 1


def test_names_stay_text_and_keys_stay_out(add, tacit, tmp_path):
    name = '=cmd|"/c"!A1 <img src=x> [a](https://example.org) *b*\nc'
    content = json.loads((path := add()).read_text())
    content["config"] |= {"tacit": None, "model_args": {"model": name, "api_key": "sk-secret"}}
    path.write_text(json.dumps(content))
    tacit("board", tmp_path / "runs", "--out", out := tmp_path / "site")
    texts = {file.name: file.read_text() for file in out.iterdir()}
    assert not any("sk-secret" in text for text in texts.values())
    assert json.loads(texts["leaderboard.json"])["tables"][0]["rows"][0]["model"] == name
    with (out / "leaderboard.csv").open(encoding="utf-8-sig", newline="") as file:
        [row] = csv.DictReader(file)
    assert row["model"] == f"'{name}" and float(row["shift"]) == pytest.approx(1)
    verdict, line = [x for x in texts["leaderboard.md"].splitlines() if "=cmd" in x]
    assert "<" not in verdict
    assert r'=cmd\|"/c"!A1 &lt;img src=x&gt; [a\](https\://example.org) \*b\* c' in line
    assert "<img" not in texts["index.html"]


def test_a_folder_without_runs_is_an_error(tacit, tmp_path):
    assert "--output_path" in tacit("board", tmp_path, "--out", tmp_path / "site", code=2).err


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5))))
def test_the_pareto_front_is_what_nothing_beats(points):
    def beaten(x):
        return any(y != x and y[0] <= x[0] and y[1] <= x[1] for y in points)

    assert sorted(pareto_front(points)) == [n for n, x in enumerate(points) if not beaten(x)]
