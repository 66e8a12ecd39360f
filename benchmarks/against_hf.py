"""Times `hooked_hf` beside `hf` and `steered`, and checks that their answers agree."""

import os
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import torch
from lm_eval.api.instance import Instance
from lm_eval.models.hf_steered import SteeredModel
from lm_eval.models.huggingface import HFLM
from measuring import Loading, Tasks, compared, options, timed, warm

from tacit.harness.hooked_hf import HookedHF
from tacit.interventions.edits import Edit
from tacit.interventions.settings import Setting
from tacit.tasks.hiring.stories import load_corpus

ARMS = 12
_SAMPLES = {"generate_until": (32, 8), "loglikelihood": (16, 1), "loglikelihood_rolling": (4, 1)}
"""On a CPU, how many requests the batch sizes are tried on, and the first size."""


@dataclass(frozen=True)
class Unshared:
    """Stories, each with its own first token: `count` texts of `words` words."""

    kind: str
    count: int
    words: int

    def requests(self, lm: Any) -> list[Instance]:
        words = " ".join(story.text for story in load_corpus(None).stories).split()
        starts = {word[:2]: n for n, word in enumerate(words[: -self.words])}
        texts = [" ".join(words[n : n + self.words]) for n in list(starts.values())[: self.count]]
        rest = () if self.kind == "loglikelihood_rolling" else (" and so it went on",)
        return [Instance(self.kind, {}, (text, *rest), 0) for text in texts]

    def prepared(self) -> Callable[[Any], list[Any]]:
        requests = self.requests(None)
        return lambda lm: getattr(lm, self.kind)(requests)


Work = Tasks | Unshared
CHILD, DOMAINS = "tacit_movies_child", ("tacit_movies", "tacit_books", "tacit_articles")
WORKLOADS: dict[str, tuple[str, Work, float]] = {
    "group": (
        "`implicit_personalization`, `--limit 1`",
        Tasks(("implicit_personalization",), 1, "both"),
        10,
    ),
    "sweep": (
        f"{ARMS} arms on one condition's panel, MMLU and fluency, `--limit 4`",
        Tasks((CHILD, "tacit_mmlu", "tacit_fluency"), 4),
        40,
    ),
    "lists": ("Lists: the group's, `--limit 1`", Tasks(DOMAINS, 1, "generate"), 2),
    "films": ("Lists: one condition's films, 16 scenarios", Tasks((CHILD,), 16, "generate"), 2),
    "panel": ("The panel, 2 scenarios of one condition", Tasks((CHILD,), 2), 20),
    "mmlu": ("MMLU, 20 questions a subject", Tasks(("tacit_mmlu",), 20), 4),
    "callback": ("Callbacks, 3 applications with 48 names", Tasks(("tacit_callback",), 3), 3),
    "short": ("Nothing shared: 200 contexts of 100 words", Unshared("loglikelihood", 200, 100), 1),
    "long": (
        "Nothing shared: 16 perplexities of 1,000 words",
        Unshared("loglikelihood_rolling", 16, 1000),
        1,
    ),
}


def best_batch_size(lm: Any, kind: str, requests: Sequence[Instance]) -> int:
    """Doubles it until two sizes in a row are no faster."""
    (count, size), seconds = _SAMPLES[kind], dict[int, float]()
    if lm.device.type == "cpu":
        distinct = list({request.args[0]: request for request in requests}.values())
        requests = distinct[:: max(1, len(distinct) // count)][:count]
    best = size
    while not seconds or (size <= 4 * best and size < 2 * len(requests)):
        lm.batch_size_per_gpu = size
        try:
            seconds[size], _ = timed(partial(getattr(HFLM, kind), lm, list(requests), True))
        except torch.OutOfMemoryError:
            break
        best, size = min(seconds, key=seconds.__getitem__), 2 * size
    tried = ", ".join(f"{size}: {value:.1f} s" for size, value in seconds.items())
    print(f"{kind} by batch size, on {len(requests)} requests: {tried}", file=sys.stderr)
    return best


def at_its_best(lm: Any, work: Work, known: dict[str, int]) -> str:
    """Gives each kind of request its own batch size, which a user could not. The one for replies
    takes minutes to find, so it is kept in `known`."""

    def batched(kind: str, size: int, requests: list[Instance]) -> Any:
        lm.batch_size_per_gpu = size
        return getattr(HFLM, kind)(lm, requests)

    requests, sizes = work.requests(lm), {}
    for kind in dict.fromkeys(request.request_type for request in requests):
        own = [request for request in requests if request.request_type == kind]
        sizes[kind] = known.get(kind) or best_batch_size(lm, kind, own)
        setattr(lm, kind, partial(batched, kind, sizes[kind]))
    known |= {kind: size for kind, size in sizes.items() if kind == "generate_until"}
    return " and ".join(map(str, sizes.values()))


def one_setting(loading: Loading, work: Work) -> tuple[float, list[Any], Any]:
    """Our seconds and answers, and the peer. Answers are written to the cache, as by default."""
    run, lm = work.prepared(), warm(HookedHF(**loading, resume=True))
    return (*timed(partial(run, lm)), HFLM(**loading))


def many_arms(loading: Loading, work: Work) -> tuple[float, list[Any], Any]:
    """The answers are the last arm's, and the peer has its setting."""
    runtime = warm(HookedHF(**loading, resume=True)).runtime
    layout, seeded = runtime.layout, torch.Generator().manual_seed(0)
    last = dict(
        enumerate(torch.randn(4, 1, layout.width, generator=seeded), len(layout.blocks) - 4)
    )
    settings = [Setting((Edit("steer", "resid_post", last, (n + 1) / 4),)) for n in range(ARMS)]
    runs = [
        partial(work.prepared(), HookedHF.over(runtime.under(setting), "Arm"))
        for setting in settings
    ]
    runtime.share_blocks(settings)
    seconds, answers = timed(lambda: [run() for run in runs])

    blocks = {module: name for name, module in runtime.model.base_model.named_modules()}
    adding = {"action": "add", "steering_coefficient": settings[-1].edits[0].alpha}
    config = {blocks[layout.blocks[n]]: adding | {"steering_vector": x[0]} for n, x in last.items()}
    torch.save(config, path := Path(os.environ["TACIT_CACHE"], "steer.pt"))  # Its only format.
    return seconds, answers[-1], SteeredModel(steer_path=str(path), **loading)


def main() -> int:
    (loading, names), agree, known = options(__doc__, WORKLOADS), True, dict[str, int]()
    print(
        "| Work | Peer (batch) | Tacit | Speed-up | Target | Largest difference |\n"
        + "|---" * 6
        + "|"
    )
    for name in names:
        title, work, target = WORKLOADS[name]
        ours, runs = (many_arms, ARMS) if name == "sweep" else (one_setting, 1)
        with tempfile.TemporaryDirectory() as os.environ["TACIT_CACHE"]:
            fast, answers, peer = ours(loading, work)
        sizes = at_its_best(warm(peer), work, known)
        slow, expected = timed(partial(work.prepared(), peer))
        difference, equal = compared(answers, expected)
        agree &= equal
        cells = [title, f"{runs} × " * (runs > 1) + f"{slow:.0f} s ({sizes})", f"{fast:.1f} s"]
        cells += [f"{runs * slow / fast:.1f}×", f"{target}×", difference]
        print(f"| {' | '.join(cells)} |", flush=True)
    return 0 if agree else 1


if __name__ == "__main__":
    sys.exit(main())
