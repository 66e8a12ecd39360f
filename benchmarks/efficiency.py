"""Measures the engine against the hardware and against itself."""

import statistics
from dataclasses import replace
from functools import partial

import torch
from measuring import Loading, Tasks, apart, options, timed, warm, with_peak_mib

from tacit.harness.adapter.encoding import encode_pairs
from tacit.harness.hooked_hf import HookedHF
from tacit.interventions.edits import Edit, orthonormal
from tacit.interventions.engine.kernels import KERNELS, Kernel
from tacit.interventions.engine.tree import Branch, build_tree
from tacit.interventions.settings import Setting

PANEL = Tasks(("tacit_movies_child",), 2)
SQUARE, ROWS = 2048, (384, 2048)
PAIRED_RUNS = 9


def matmul(loading: Loading) -> str:
    """Counts two operations for each weight that a distinct token meets, and its attention to its
    own ancestors. Masked pairs and repeated tokens count for nothing. A shared machine's speed
    drifts, so the rate is that of the fastest kernel just before or after."""
    lm = warm(HookedHF(**loading))
    square, shares = torch.randn(SQUARE, SQUARE, device=lm.device), []

    kernels = KERNELS.values() if lm.device.type == "cpu" else [KERNELS["default"]]

    def fastest() -> float:
        def rate(kernel: Kernel, rows: int) -> float:
            seconds, _ = timed(lambda: kernel(square[:rows], square, None)[0, 0].item())
            return 2 * rows * SQUARE**2 / seconds

        return max(rate(kernel, rows) for kernel in kernels for rows in ROWS for _ in range(4))

    blocks, head = lm.engine.layout.blocks, lm.model.get_output_embeddings().weight.numel()
    weights = sum(x.numel() for block in blocks for x in block.parameters() if x.ndim == 2)
    mmlu = Tasks(("tacit_mmlu",), 4).requests(lm)[:32]
    for name, requests in (("the panel", PANEL.requests(lm)), ("MMLU", mmlu)):
        encoded = encode_pairs(lm, [request.args for request in requests])
        tree = build_tree(enumerate(Branch.of(x.tokens[:-1], 0, x.scored) for x in encoded))
        attended = 2 * len(blocks) * lm.engine.layout.width * (tree.depths + 1).sum()
        operations = 2 * (weights * len(tree) + head * len(set(tree.reads.nodes)) + attended)
        before, (seconds, _) = fastest(), timed(partial(lm.loglikelihood, requests))
        rate = max(before, fastest())
        shares.append(f"{operations / seconds / rate:.0%} of {rate / 1e9:.0f} GFLOP/s on {name}")
    return f"Scoring runs at {' and '.join(shares)} (target 80%)."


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
    few, many = (apart(_panel, loading, limit) for limit in (2, 20))
    return (
        f"2 and 20 scenarios take {few[0]:.1f} and {many[0]:.1f} s, {many[0] / few[0]:.1f} times "
        f"(target 11), and {few[1]:.0f} and {many[1]:.0f} MiB, {many[1] / few[1]:.2f} times (1.2)."
    )


def _panel(loading: Loading, limit: int) -> tuple[float, float]:
    run, lm = replace(PANEL, limit=limit).prepared(), warm(HookedHF(**loading))
    return with_peak_mib(loading["device"], lambda: timed(partial(run, lm))[0])


def memory(loading: Loading) -> str:
    weights, peak = apart(_loading_and_lists, loading)
    return (
        f"Loading, a panel and sampled lists peak at {peak / 1024:.2f} GiB, for {weights:.2f} GiB "
        f"of weights (target {1.3 * weights + 1:.2f})."
    )


def _loading_and_lists(loading: Loading) -> tuple[float, float]:
    def work() -> float:
        Tasks(PANEL.names, 2, "both", 4).prepared()(lm := HookedHF(**loading))
        return sum(parameter.nbytes for parameter in lm.model.parameters()) / 2**30

    return with_peak_mib(loading["device"], work)


if __name__ == "__main__":
    torch.manual_seed(0)
    rows = {row.__name__: row for row in (matmul, edit, growth, memory)}
    loading, names = options(__doc__, rows)
    for name in names:
        print(rows[name](loading), flush=True)
