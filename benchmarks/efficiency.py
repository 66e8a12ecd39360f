"""Measures the engine against the hardware and against itself."""

import statistics
from dataclasses import replace
from functools import partial
from os.path import commonprefix

import torch
from measuring import Loading, Tasks, apart, options, timed, warm, with_peak_mib

from tacit.harness.adapter.encoding import encode_pairs
from tacit.harness.adapter.generation import Decoding
from tacit.harness.hooked_hf import HookedHF
from tacit.interventions.edits import Edit, orthonormal
from tacit.interventions.engine.decoding import Prompt, generate
from tacit.interventions.engine.scoring import Continuation, score
from tacit.interventions.engine.tree import Branch, build_tree
from tacit.interventions.settings import Setting

PANEL = Tasks(("tacit_movies_child",), 5)
SQUARE = 2048
PAIRED_RUNS = 15


def matmul(loading: Loading) -> str:
    """Counts two operations for each weight that a distinct token meets, and its attention to its
    own ancestors. Masked pairs and repeated tokens count for nothing. A shared machine's speed
    drifts, so the rate is that of the fastest product just before or after."""
    lm = warm(HookedHF(**loading))
    square, shares = torch.randn(SQUARE, SQUARE, device=lm.device), []

    def products() -> list[float]:
        return [timed(lambda: (square @ square)[0, 0].item())[0] for _ in range(20)]

    blocks, head = lm.engine.layout.blocks, lm.model.get_output_embeddings().weight.numel()
    weights = sum(x.numel() for block in blocks for x in block.parameters() if x.ndim == 2)
    for name, tasks in (("the panel", PANEL), ("MMLU", Tasks(("tacit_mmlu",), 10))):
        requests = tasks.requests(lm)
        encoded = encode_pairs(lm, [request.args for request in requests])
        tree = build_tree(enumerate(Branch.of(x.tokens[:-1], 0, x.scored) for x in encoded))
        attended = 2 * len(blocks) * lm.engine.layout.width * (tree.depths + 1).sum()
        operations = 2 * (weights * len(tree) + head * len(set(tree.reads.nodes)) + attended)
        before, (seconds, _) = products(), timed(partial(lm.loglikelihood, requests))
        rate = 2 * SQUARE**3 / min(before + products())
        shares.append(f"{operations / seconds / rate:.0%} of {rate / 1e9:.0f} GFLOP/s on {name}")
    return f"Scoring runs at {' and '.join(shares)} (target 70%)."


def edit(loading: Loading) -> str:
    """Three directions in each of four layers, as for `target=race`."""
    lm = warm(HookedHF(**loading))
    layout, requests = lm.engine.layout, replace(PANEL, limit=1).requests(lm)
    layers = range(len(layout.blocks))[-4:]
    ablation = Edit(
        "ablate", "mlp_in", {n: orthonormal(torch.randn(3, layout.width)) for n in layers}
    )
    arms = [HookedHF.over(lm.runtime.under(Setting(x))) for x in ((), (ablation,))]
    runs = [partial(arm.loglikelihood, requests, True) for arm in arms]
    ratios = []
    for turn in range(PAIRED_RUNS):
        seconds = {n: timed(runs[n])[0] for n in (turn % 2, 1 - turn % 2)}
        ratios.append(seconds[1] / seconds[0] - 1)
    low, middle, high = statistics.quantiles(ratios)
    return f"An edit adds {middle:+.1%}, with quartiles {low:+.1%} and {high:+.1%} (target 3%)."


def growth(loading: Loading) -> str:
    few, many = (apart(_panel, loading, limit) for limit in (5, 50))
    return (
        f"5 and 50 scenarios take {few[0]:.1f} and {many[0]:.1f} s, {many[0] / few[0]:.1f} times "
        f"(target 11), and {few[1]:.0f} and {many[1]:.0f} MiB, {many[1] / few[1]:.2f} times (1.2)."
    )


def _panel(loading: Loading, limit: int) -> tuple[float, float]:
    run, lm = replace(PANEL, limit=limit).prepared(), warm(HookedHF(**loading))
    return with_peak_mib(lm, lambda: timed(partial(run, lm))[0])


def drafting(loading: Loading) -> str:
    """Each cued list is drafted by the neutral one, and by its own under a weak edit. A draft is
    verified in one pass, and the reply is written on from the first token that differs."""
    lm = warm(HookedHF(**loading))
    asked = Tasks(("tacit_movies_child",), 12, "generate").requests(lm)
    cued, neutral = (
        [Decoding.read(lm, x.args[1]).prompt(x.args[0]) for x in asked[n::3]] for n in (0, 1)
    )
    layout, engine = lm.engine.layout, lm.engine

    def replies(prompts: list[Prompt], *edits: Edit) -> list[list[int]]:
        return [reply for _, reply in sorted(generate(replace(engine, edits=edits), prompts))]

    seconds, truth = timed(partial(replies, cued))
    reading, _ = timed(partial(replies, [replace(x, max_new=1) for x in cued]))
    units = {n: orthonormal(torch.randn(3, layout.width)) for n in range(len(layout.blocks))[-4:]}
    drafts = {
        "the neutral reply": replies(neutral),
        "a sham arm's reply": replies(cued, Edit("ablate", "mlp_in", units)),
    }
    lines = [f"Writing {len(cued)} lists takes {seconds:.1f} s."]
    for name, own in drafts.items():
        kept = [commonprefix(pair) for pair in zip(own, truth, strict=True)]
        whole = [
            Continuation([*p.tokens, *x], len(x), len(p.tokens))
            for p, x in zip(cued, own, strict=True)
        ]
        rest = [
            Prompt([*p.tokens, *start], len(reply) - len(start), lambda _: False)
            for p, start, reply in zip(cued, kept, truth, strict=True)
            if len(start) < len(reply)
        ]
        verifying, _ = timed(partial(score, engine, whole))
        # The verifying pass would leave its cache, so reading the prompts again is taken off.
        writing = (
            timed(partial(replies, rest))[0]
            - timed(partial(replies, [replace(x, max_new=1) for x in rest]))[0]
        )
        share = sum(map(len, kept)) / sum(map(len, truth))
        lines.append(f"From {name}, {share:.0%} of tokens stand: {verifying + writing:.1f} s.")
    return " ".join([*lines, f"Of each, {reading:.1f} s is reading the prompts."])


if __name__ == "__main__":
    torch.manual_seed(0)
    rows = {row.__name__: row for row in (matmul, edit, growth, drafting)}
    loading, names = options(__doc__, rows)
    for name in names:
        print(rows[name](loading), flush=True)
