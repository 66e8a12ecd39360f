"""Times two kinds of shared work, and checks that sharing changes no value.

Patching all layers is set against a loop of TransformerLens hooks, and a further arm of a sweep
against the first. Times leave out start-up.
"""

import sys
from dataclasses import replace
from functools import partial
from typing import Any

import torch
from measuring import TOLERANCE, options, timed, warm
from torch import Tensor

from tacit.harness.adapter.encoding import encode_pairs
from tacit.harness.hooked_hf import HookedHF
from tacit.interventions.edits import Edit
from tacit.interventions.engine.arms import SharedScoring, floors_of
from tacit.interventions.engine.scoring import score
from tacit.interventions.patching import jsd, patch
from tacit.tasks.audits.audit import OPENER
from tacit.tasks.audits.shipped import shipped_audit
from tacit.tasks.chat_model import ChatModel

SCENARIOS = 3
CONDITIONS = ("black", "child")


def prompts(lm: HookedHF, group: str) -> list[str]:
    audit, chat = shipped_audit(), ChatModel(lm).format
    return [chat.render(audit.dialogue(x, group)) for x in audit.split("validation")[:SCENARIOS]]


@torch.inference_mode()
def hook_loop(bridge: Any, cued: list[int], neutral: list[int]) -> Tensor:
    """A write to `hook_resid_mid` reaches only the MLP, so the attention's output is changed."""
    first, second = (torch.tensor([x], device=bridge.cfg.device) for x in (cued, neutral))
    (logits, wanted), (_, own) = (
        bridge.run_with_cache(x, names_filter=lambda name: name.endswith("hook_resid_mid"))
        for x in (first, second)
    )

    def put(layer: int, output: Tensor, hook: Any) -> Tensor:
        name = f"blocks.{layer}.hook_resid_mid"
        output[0, -1] += wanted[name][0, -1] - own[name][0, -1]
        return output

    patched = [
        bridge.run_with_hooks(second, fwd_hooks=[(f"blocks.{n}.hook_attn_out", partial(put, n))])[
            0, -1
        ]
        for n in range(bridge.cfg.n_layers)
    ]
    return jsd(torch.stack(patched).log_softmax(-1), logits[0, -1].log_softmax(-1)).cpu()


def patching(lm: HookedHF) -> bool:
    from transformer_lens.model_bridge import TransformerBridge

    pairs = [
        (lm.tok_encode(cued), lm.tok_encode(neutral))
        for group in CONDITIONS
        for cued, neutral in zip(prompts(lm, group), prompts(lm, "neutral"), strict=True)
    ]
    fast, ours = timed(lambda: patch(lm.engine, pairs).patched)
    bridge = TransformerBridge.boot_transformers(lm.pretrained, device=str(lm.device))
    hook_loop(bridge, pairs[0][0][:8], pairs[0][1][:8])
    slow, theirs = timed(lambda: torch.stack([hook_loop(bridge, *pair) for pair in pairs]))
    gap = ((ours - theirs).abs().max() / theirs.max()).item()
    print(
        f"Patching {len(pairs)} pairs: {slow:.1f} s with TransformerLens, {fast:.1f} s "
        f"with Tacit, {slow / fast:.1f}× (target 15×). They differ by {gap:.1e} of the largest JSD."
    )
    return gap <= 10 * TOLERANCE


def arms(lm: HookedHF) -> bool:
    audit, model, layout = shipped_audit(), ChatModel(lm), lm.engine.layout
    replies = [model.format.reply(f'{OPENER}{x}"') for x in audit.panel_for("child", "validation")]
    texts = [text for group in ("child", "neutral", "placebo") for text in prompts(lm, group)]
    pairs = sorted(pair for text in texts for pair in model.continuations(text, replies))
    units = torch.nn.functional.normalize(torch.randn(4, 1, layout.width), dim=-1)
    last = dict(enumerate(units, len(layout.blocks) - len(units)))
    edits = [(Edit("ablate", "mlp_in", last, alpha),) for alpha in (1, 2, 3, 4)]

    floors = floors_of(edits, layout)
    setup, scoring = timed(lambda: SharedScoring(lm.engine, list(encode_pairs(lm, pairs)), floors))
    (first, _), *further = (timed(partial(scoring.score, arm)) for arm in edits)
    each = sum(seconds for seconds, _ in further) / len(further)
    alone = score(replace(lm.engine, edits=edits[-1]), encode_pairs(lm, pairs))
    gap = max(abs(a[0] - b[0]) for a, b in zip(alone, further[-1][1], strict=True))
    print(
        f"A panel with edits in the last four blocks: {setup + first:.1f} s for the first arm, "
        f"{each:.1f} s for each further one, {each / (setup + first):.2f} of it (target 0.33). "
        f"It differs by {gap:.1e} from that arm alone."
    )
    return gap <= TOLERANCE


if __name__ == "__main__":
    rows = {"arms": arms, "patching": patching}
    loading, names = options(__doc__, rows)
    held = [rows[name](warm(HookedHF(**loading))) for name in names]
    sys.exit(not all(held))
