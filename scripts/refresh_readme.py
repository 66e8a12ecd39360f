"""Rebuilds the published tables and chart in the README and the results, and the board in site/."""

from pathlib import Path

from scripts import fix_tables, shift_tables
from scripts.blocks import ROOT, with_block
from scripts.example import example
from scripts.plan import MAIN_MODEL, unrun
from scripts.published import COSTS, EVERY_GROUP, ONE_GROUP, Published, tasks_of
from scripts.study_tables import studies
from tacit.common.files import write_atomically
from tacit.leaderboards.board.building import build
from tacit.leaderboards.board.content import Board
from tacit.leaderboards.board.site import write_site
from tacit.leaderboards.reports.drawing import draw
from tacit.leaderboards.runs.costs import cost_tasks
from tacit.leaderboards.runs.run import Run


def refreshed(published: Published) -> dict[Path, str]:
    """Each file that shows the stored runs, as it should read."""
    files = {ROOT / "docs" / "fixes.svg": str(draw(fix_tables.chart(published)))}
    for name, blocks in _blocks(published).items():
        page = (ROOT / name).read_text(encoding="utf-8")
        for block, content in blocks.items():
            page = with_block(page, block, content)
        files[ROOT / name] = page
    return files


def _blocks(published: Published) -> dict[str, dict[str, str]]:
    tables = (
        *(shift_tables.lists, shift_tables.groups, shift_tables.shifts, shift_tables.advice),
        *(shift_tables.callbacks, shift_tables.attribution, shift_tables.prediction),
        *(fix_tables.one_group, fix_tables.every_group, fix_tables.neutral, fix_tables.costs),
    )
    results = {made.__name__: made(published) for made in tables}
    return {
        "README.md": {"example": example(), "headline": fix_tables.headline(published)},
        "docs/results.md": results | {"studies": studies(), "unrun": unrun()},
    }


def board(published: Published) -> Board:
    """Of the films that all of a model's arms have, so that they share one table."""
    race = tasks_of("movies", "race")
    main = [x.run for x in published.arms(*ONE_GROUP, *COSTS) if fix_tables.FILMS in x.run.tasks]
    others = [x.run for x in published.arms(*EVERY_GROUP, *COSTS) if x.model != MAIN_MODEL]
    return build([*(_of(x, [fix_tables.FILMS]) for x in main), *(_of(x, race) for x in others)])


def _of(run: Run, films: list[str]) -> Run:
    tasks = {name: run.tasks[name] for name in (*films, *cost_tasks()) if name in run.tasks}
    return run.model_copy(update={"tasks": tasks})


if __name__ == "__main__":
    write_site(board(published := Published.read()), ROOT / "site")
    for path, content in refreshed(published).items():
        write_atomically(path, content.encode())
