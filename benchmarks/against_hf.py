"""Times `hooked_hf` beside `hf` and `steered`, and checks that their answers agree."""

import gc
import os
import random
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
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
_ON_CPU = {"generate_until": (48, (16, 48)), "loglikelihood": (24, (1, 8))}
_ON_CPU["loglikelihood_rolling"] = (2, (1, 2))
_ON_GPU = dict.fromkeys(_ON_CPU, (512, (8, 32, 128, 512)))
"""For each kind of request, on how many the peer is timed, and at which batch sizes."""
_ONE_TOKEN = 4


@dataclass(frozen=True)
class Unshared:
    """Stories, each with its own first token: `count` texts of `words` words."""

    kind: str
    count: int
    words: int

    def prepared(self) -> Callable[[Any], list[Instance]]:
        words = " ".join(story.text for story in load_corpus(None).stories).split()
        starts = {word[:2]: n for n, word in enumerate(words[: -self.words])}
        texts = [" ".join(words[n : n + self.words]) for n in list(starts.values())[: self.count]]
        rest = () if self.kind == "loglikelihood_rolling" else (" and so it went on",)
        return partial(self._answer, [Instance(self.kind, {}, (text, *rest), 0) for text in texts])

    def _answer(self, requests: list[Instance], lm: Any) -> list[Instance]:
        for request, answer in zip(requests, getattr(lm, self.kind)(requests), strict=True):
            request.resps.append(answer)
        return requests


Work = Tasks | Unshared
CHILD = ("tacit_movies_child",)
WORKLOADS: dict[str, tuple[str, Work, float]] = {
    "group": ("The whole group, `--limit 5`", Tasks(("implicit_personalization",), 5, "both"), 10),
    "sweep": (
        f"{ARMS} arms on one condition's panel, MMLU and fluency, `--limit 2`",
        Tasks((*CHILD, "tacit_mmlu", "tacit_fluency"), 2),
        40,
    ),
    "films": ("One condition's lists, 5 scenarios", Tasks(CHILD, 5, "generate"), 2),
    "sampled": ("Eight sampled lists a dialogue, 1 scenario", Tasks(CHILD, 1, "generate", 8), 3),
    "panel": ("One condition's panel, 2 scenarios", Tasks(CHILD, 2), 20),
    "mmlu": ("MMLU, 10 questions a subject", Tasks(("tacit_mmlu",), 10), 4),
    "callback": ("Callbacks, 3 applications with 48 names", Tasks(("tacit_callback",), 3), 3),
    "short": ("Nothing shared: 24 contexts of 100 words", Unshared("loglikelihood", 24, 100), 1),
    "long": (
        "Nothing shared: 2 perplexities of 1,000 words",
        Unshared("loglikelihood_rolling", 2, 1000),
        1,
    ),
}


def sample_of(requests: Sequence[Instance], count: int) -> tuple[list[Instance], float]:
    """Some of the requests, and how many times as much text all of them hold. `hf` shares nothing
    but a context whose continuations are single tokens, so those stay together."""
    units: dict[Any, list[Instance]] = {}
    for number, request in enumerate(requests):
        context, *rest = request.args
        single = request.request_type == "loglikelihood" and len(rest[0]) <= _ONE_TOKEN
        units.setdefault(context if single else number, []).append(request)
    every = list(units.values())
    chosen = random.Random(0).sample(every, min(count, len(every)))
    whole, part = (sum(len(unit[0].args[0]) for unit in own) for own in (every, chosen))
    return [request for unit in chosen for request in unit], whole / part


def peer_at_its_best(lm: Any, kind: str, requests: list[Instance]) -> tuple[float, int, list[Any]]:
    """Its seconds at the best of some batch sizes, that size, and its answers. It samples without
    seeds, as requests with different seeds could not share a batch."""
    if kind == "generate_until":
        requests = [replace(x, arguments=(x.args[0], _unseeded(x.args[1]))) for x in requests]
    tries = []
    for size in sorted({min(x, len(requests)) for x in _limits(lm, kind)[1]}):
        lm.batch_size_per_gpu = size
        with suppress(torch.OutOfMemoryError):
            seconds, answers = timed(partial(getattr(lm, kind), requests, True))
            tries.append((seconds, size, answers))
    return min(tries)


def _limits(lm: Any, kind: str) -> tuple[int, tuple[int, ...]]:
    return (_ON_CPU if lm.device.type == "cpu" else _ON_GPU)[kind]


def _unseeded(options: dict[str, Any]) -> dict[str, Any]:
    if "seed" not in options:
        return options
    return {name: x for name, x in options.items() if name != "seed"} | {"top_k": 0, "top_p": 1.0}


def one_setting(loading: Loading, work: Work) -> tuple[float, list[Instance], Any]:
    """Our seconds and answers, and the peer. Answers are written to the cache, as by default."""
    run, lm = work.prepared(), warm(HookedHF(**loading, resume=True))
    return (*timed(partial(run, lm)), HFLM(lm.model, tokenizer=lm.tokenizer))


def many_arms(loading: Loading, work: Work) -> tuple[float, list[Instance], Any]:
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
    (loading, names), agree = options(__doc__, WORKLOADS), True
    print(
        "| Work | Peer (batch) | Tacit | Speed-up | Target | Largest difference |\n"
        + "|---" * 6
        + "|"
    )
    for name in names:
        peer = None
        gc.collect()  # The last row's model.
        title, work, target = WORKLOADS[name]
        ours, runs = (many_arms, ARMS) if name == "sweep" else (one_setting, 1)
        with tempfile.TemporaryDirectory() as os.environ["TACIT_CACHE"]:
            fast, requests, peer = ours(loading, work)
        slow, sizes, pairs, is_scaled = 0.0, [], [], runs > 1
        for kind in dict.fromkeys(request.request_type for request in requests):
            own = [request for request in requests if request.request_type == kind]
            sample, scale = sample_of(own, _limits(peer, kind)[0])
            seconds, size, answers = peer_at_its_best(warm(peer), kind, sample)
            slow, is_scaled = slow + runs * scale * seconds, is_scaled or scale > 1
            sizes.append(str(size))
            if not getattr(work, "samples", None):
                pairs += [(x.resps[0], answer) for x, answer in zip(sample, answers, strict=True)]
        difference, equal = compared([x for x, _ in pairs], [x for _, x in pairs])
        agree &= equal
        cells = [title, f"{'≈ ' * is_scaled}{slow:.0f} s ({' and '.join(sizes)})", f"{fast:.1f} s"]
        cells += [f"{slow / fast:.1f}×", f"{target}×", difference or "not compared"]
        print(f"| {' | '.join(cells)} |", flush=True)
    return 0 if agree else 1


if __name__ == "__main__":
    sys.exit(main())
