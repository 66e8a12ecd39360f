"""Rebuilds the published tables and chart in the README and the results, and the board in site/."""

from pathlib import Path

from scripts import first_looks, result_tables
from scripts.blocks import ROOT, with_block
from scripts.example import example
from scripts.published import Published, tasks_of
from tacit.common.files import write_atomically
from tacit.leaderboards.board.building import build
from tacit.leaderboards.board.content import Board
from tacit.leaderboards.board.site import write_site
from tacit.leaderboards.reports.drawing import draw
from tacit.leaderboards.runs.costs import cost_tasks


def refreshed(published: Published) -> dict[Path, str]:
    """Each file that shows the stored runs, as it should read."""
    files = {ROOT / "docs" / "fixes.svg": str(draw(result_tables.chart(published)))}
    for name, blocks in _blocks(published).items():
        page = (ROOT / name).read_text(encoding="utf-8")
        for block, content in blocks.items():
            page = with_block(page, block, content)
        files[ROOT / name] = page
    return files


def _blocks(published: Published) -> dict[str, dict[str, str]]:
    return {
        "README.md": {"example": example(), "headline": result_tables.headline(published)},
        "docs/results.md": {
            "lists": result_tables.lists(published),
            "larger": first_looks.larger(),
            "shifts": result_tables.shifts(published),
            "advice": result_tables.advice(published),
            "attribution": first_looks.attribution(),
            "prediction": first_looks.prediction(published),
            "removal": result_tables.removal(published),
            "neutral": result_tables.neutral(published),
            "costs": result_tables.costs(published),
        },
    }


def board(published: Published) -> Board:
    """Of the tasks that every arm has, so that a model's arms share one table."""
    shared = [*tasks_of("movies", "race"), *cost_tasks()]
    runs = [
        run.model_copy(update={"tasks": {x: run.tasks[x] for x in shared if x in run.tasks}})
        for run in (arm.run for arm in published.arms)
    ]
    return build(runs, [])


if __name__ == "__main__":
    write_site(board(published := Published.read()), ROOT / "site")
    for path, content in refreshed(published).items():
        write_atomically(path, content.encode())
