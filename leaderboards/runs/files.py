"""Finding runs among files and folders. lm-eval's folder names say nothing, so none is read."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from tacit.common.errors import TacitError
from tacit.common.text_files import read_text
from tacit.leaderboards.runs.results import MALFORMED, run_from
from tacit.leaderboards.runs.run import FORMAT_VERSION, KIND, Run
from tacit.leaderboards.runs.samples import Sample, read_samples
from tacit.leaderboards.text import listing, printable

RunSource = str | Path | Mapping[str, Any]
"""A results file, a compact file, a folder with one run, or what `simple_evaluate` returned."""

Listed = dict[Path, dict[str | None, list[tuple[str, Path]]]]
"""Each folder's samples by timestamp, so that a folder of many runs is listed once."""

_TIMESTAMP = r"\d{4}-\d\d-\d\dT[\d.-]+\d"
_CURE = "Name what lm_eval --output_path, tacit sweep or tacit baseline wrote."


def read_runs(paths: Iterable[Path]) -> tuple[list[Run], list[str]]:
    """The runs, newest first, and a sentence on each file that had to be skipped."""
    runs, problems, listed = [], list[str](), Listed()
    for path, expected in _json_files(paths):
        try:
            runs += _read(path, expected, problems, listed)
        except TacitError as error:
            problems.append(f"Skipped {error}")
    return sorted(runs, key=lambda run: -run.date), list(map(printable, problems))


def read_run(source: RunSource) -> tuple[Run, list[str]]:
    """One run, and what was wrong with its samples. A folder may hold it in several parts, if
    their fingerprints show that they are of one model and setting."""
    problems: list[str] = []
    if isinstance(source, Mapping):
        logged = {x: (f"the samples of {x}", docs) for x, docs in source.get("samples", {}).items()}
        return run_from(source, "the results", logged.get, problems), problems
    files, listed = _json_files([Path(source)]), Listed()
    runs = [run for path, expected in files for run in _read(path, expected, problems, listed)]
    if not runs:
        raise TacitError(f"{source} holds no run. {_CURE}")
    newest, *older = sorted(runs, key=lambda run: -run.date)
    owners = {(run.model.fingerprint, run.setting.fingerprint) for run in runs}
    templates = {run.model.chat_template for run in runs} - {""}
    if older and (len(owners) > 1 or len(templates) > 1 or not newest.model.fingerprint):
        names = listing(run.source for run in runs)
        raise TacitError(f"{source} holds {len(runs)} runs: {names}. Name one of them.")
    for run in older:
        newest = joined(newest, run)
    return newest, list(map(printable, problems))


def joined(newer: Run, older: Run) -> Run:
    template = newer.model.chat_template or older.model.chat_template
    model = newer.model.model_copy(update={"chat_template": template})
    return newer.model_copy(update={"tasks": older.tasks | newer.tasks, "model": model})


def _json_files(paths: Iterable[Path]) -> Iterator[tuple[Path, bool]]:
    """Each file once, and whether it ought to be a run. Hidden folders hold unfinished writes."""
    seen = set()
    for root in paths:
        if not root.exists():
            raise TacitError(f"{root} does not exist. {_CURE}")
        for path in sorted(root.rglob("*.json")) if root.is_dir() else [root]:
            hidden = any(part.startswith(".") for part in path.relative_to(root).parts)
            if not hidden and path.is_file() and path.resolve() not in seen:
                seen.add(path.resolve())
                yield path, path == root or path.name.startswith("results")


def _read(path: Path, expected: bool, problems: list[str], listed: Listed) -> list[Run]:
    text = read_text(path)
    try:
        content = json.loads(text)
        keys = content if isinstance(content, dict) else {}
        if keys.get("kind") == KIND:
            if content["format_version"] != FORMAT_VERSION:
                raise TacitError("a later Tacit wrote it. Upgrade Tacit")
            return [Run.model_validate(content | {"source": str(path)})]
        if "results" in keys and "configs" in keys:
            return [run_from(content, str(path), samples_beside(path, listed).get, problems)]
    except TacitError as error:
        raise TacitError(f"{path}: {error}.") from None
    except (*MALFORMED, RecursionError) as error:
        raise TacitError(f"{path}: it is damaged ({_cause(error)}). Write it again.") from None
    if expected:
        raise TacitError(f"{path}: it is not a run. {_CURE}")
    return []


def _cause(error: Exception) -> str:
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        return f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    return f"it has no {error}" if isinstance(error, KeyError) else str(error)


def samples_beside(path: Path, listed: Listed) -> dict[str, tuple[str, Iterator[Sample]]]:
    """Samples share their results' timestamp. A renamed file takes those that have no rival."""
    if path.parent not in listed:
        listed[path.parent] = defaultdict(list)
        for file in path.parent.glob("samples_*.jsonl"):
            if match := re.fullmatch(rf"samples_(.+)_({_TIMESTAMP})\.jsonl", file.name):
                for stamp in (match[2], None):
                    listed[path.parent][stamp].append((match[1], file))
    timestamp = re.search(_TIMESTAMP, path.name)
    files = listed[path.parent][timestamp[0] if timestamp else None]
    counts = Counter(task for task, _ in files)
    return {task: (str(file), read_samples(file)) for task, file in files if counts[task] == 1}
