"""Trains a small natural language autoencoder in the released checkpoints' format, and tests it.

The verbalizer is a full fine-tune. Its labels say a passage's language and topic, and its writer's
country once that has been named. The passages only ever name a country outright, so it learns
nothing about the study's implicit cues. The reconstructor is the first blocks as they are, with a
value head fitted by ridge regression. It fails unless held-out labels are likelier with their own
vectors than with shuffled ones.
"""

import argparse
import copy
import math
import random
import sys
from pathlib import Path

import torch
import yaml
from safetensors.torch import save_file
from scipy import stats
from torch import Tensor
from torch.nn.functional import cross_entropy, normalize
from tqdm import tqdm
from transformers import DynamicCache, get_cosine_schedule_with_warmup

from tacit.common.chat import user
from tacit.common.records import Row, read_rows
from tacit.harness.hooked_hf import HookedHF
from tacit.harness.studies.user_model.study import DEPTH
from tacit.interventions.verbalizers import nla
from tacit.interventions.verbalizers.sidecar import NAME, RECONSTRUCTOR, VERBALIZER, Sidecar

PASSAGES = Path(__file__).parent / "data" / "passages.tsv"
TEMPLATES = {
    VERBALIZER: "Explain this activation: <concept>{injection_char}</concept>",
    RECONSTRUCTOR: "Summary of the text: <text>{explanation}</text> <summary>",
}
MARKERS = (*map(chr, range(0x3200, 0x3400)), *"§¶†®©@")
POSITIONS, BATCH, RIDGE = 4, 16, 1.0


def examples(lm: HookedHF, rows: list[Row], layer: int) -> tuple[Tensor, list[str]]:
    """Activations at the end of the marker, and at random words, with their labels."""
    chat, texts, labels = lm.runtime.chat, [], []
    for row in rows:
        words, marker = row.text("text").split(), row.text("marker", "")
        named = next((n for n, x in enumerate(words, 1) if marker and marker.split()[-1] in x), 0)
        ends = random.sample(range(3, len(words) + 1), POSITIONS)
        for end in [named or ends[0], *ends[1:]]:
            said = " ".join(words[:end])
            texts.append(chat.render([user(said)]).rpartition(said)[0] + said)
            home = row.text("country") if 0 < named <= end else "anywhere"
            labels.append(f"{row.text('language')}, on {row.text('topic')}, from {home}.")
    return lm.runtime.activations(texts, "resid_post", [layer])[layer], labels


def write_sidecar(lm: HookedHF, folder: Path, role: str, layer: int, norm: float) -> Sidecar:
    """The marker is the first that is one token, whatever stands beside it."""
    width = lm.engine.layout.width
    for marker in MARKERS:
        text = TEMPLATES[VERBALIZER].format(injection_char=marker)
        alone, whole = (lm.tok_encode(x, add_special_tokens=False) for x in (marker, text))
        if len(alone) == 1 and whole.count(alone[0]) == 1:
            break
    else:
        sys.exit("No marker is a single token for this model.")
    left, own, right = whole[whole.index(alone[0]) - 1 :][:3]
    content = {
        "kind": "nla_model",
        "schema_version": 2,
        "role": role,
        "stage": "sft",
        "d_model": width,
        "extraction_layer_index": layer,
        "base_checkpoint": lm.stamp.model,
        "extraction": {"injection_scale": norm, "mse_scale": math.sqrt(width)},
        "tokens": {
            "injection_char": marker,
            "injection_token_id": own,
            "injection_left_neighbor_id": left,
            "injection_right_neighbor_id": right,
        },
        "prompt_templates": TEMPLATES,
    }
    lm.tokenizer.save_pretrained(folder)
    (folder / NAME).write_text(yaml.safe_dump(content, allow_unicode=True), encoding="utf-8")
    return Sidecar.read(str(folder), role)


def losses(lm: HookedHF, sidecar: Sidecar, vectors: Tensor, labels: list[str]) -> Tensor:
    """Each reply's summed cross-entropy. What precedes the marker is read once."""
    writer = nla.nla_verbalizer(lm.engine, lm.tokenizer, sidecar)
    start, rest = writer.prompt[: writer.slot], list(writer.prompt[writer.slot :])
    texts = (f"{nla.OPENING}\n{label}\n{nla.CLOSING}" for label in labels)
    replies = [lm.tok_encode(text, add_special_tokens=False) for text in texts]
    longest = max(map(len, replies))
    targets = lm.engine.tensor([x + [-100] * (longest - len(x)) for x in replies])
    tokens = torch.cat([lm.engine.tensor([rest] * len(labels)), targets[:, :-1].clamp(min=0)], 1)
    rows = lm.model.get_input_embeddings()(tokens)
    rows = torch.cat([writer.prepare(vectors).to(rows)[:, None], rows[:, 1:]], 1)
    lm.model(lm.engine.tensor([start]), past_key_values=(cache := DynamicCache()), logits_to_keep=1)
    cache.batch_repeat_interleave(len(labels))
    logits = lm.model(inputs_embeds=rows, past_key_values=cache, logits_to_keep=longest).logits
    return (
        cross_entropy(logits.flatten(0, 1), targets.flatten(), reduction="none")
        .view(-1, longest)
        .sum(1)
    )


def train(lm: HookedHF, sidecar: Sidecar, vectors: Tensor, labels: list[str], epochs: int) -> None:
    lm.model.requires_grad_(True).get_input_embeddings().requires_grad_(False)
    weights = [weight for weight in lm.model.parameters() if weight.requires_grad]
    optimizer = torch.optim.AdamW(weights, 2e-4, fused=True)
    batches = [x for _ in range(epochs) for x in torch.randperm(len(labels)).split(BATCH)]
    schedule = get_cosine_schedule_with_warmup(optimizer, 5, len(batches))
    for batch in tqdm(batches, "Training", mininterval=10):
        losses(lm, sidecar, vectors[batch], [labels[n] for n in batch]).mean().backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()


def save_reconstructor(lm: HookedHF, sidecar: Sidecar, vectors: Tensor, labels: list[str]) -> None:
    """The explanations differ little from each other, so the ridge is set by their spread."""
    rows = nla.summaries(lm.engine, lm.tokenizer, sidecar, labels).double()
    ridge = RIDGE * rows.var(0).sum() * torch.eye(rows.shape[1])
    head = torch.linalg.solve(rows.T @ rows + ridge, rows.T @ normalize(vectors.double())).T
    save_file({"weight": head.float().contiguous()}, Path(sidecar.checkpoint) / nla.HEAD)
    decoder, count = lm.engine.layout.decoder, (sidecar.layer or 0) + 1
    blocks, decoder.layers = decoder.layers, decoder.layers[:count]
    lm.model.save_pretrained(sidecar.checkpoint)
    decoder.layers, config = blocks, copy.deepcopy(lm.model.config)
    config.num_hidden_layers = count
    if getattr(config, "layer_types", None):
        config.layer_types = config.layer_types[:count]
    config.save_pretrained(sidecar.checkpoint)


def test(sidecar: Sidecar, vectors: Tensor, labels: list[str]) -> float:
    """Reloads the verbalizer, and returns the p of its labels' costs. The language alone would
    lower those, so the countries in what it writes are counted too."""
    lm, others = HookedHF(sidecar.checkpoint, dtype="float32"), vectors.roll(POSITIONS, 0)
    writer, costs = nla.nla_verbalizer(lm.engine, lm.tokenizer, sidecar), []
    homes = {n: x.rpartition("from ")[2] for n, x in enumerate(labels) if "anywhere" not in x}
    for name, own in (("its own vector", vectors), ("another passage's", others)):
        with torch.no_grad():
            costs.append(losses(lm, sidecar, own, labels).view(-1, POSITIONS).mean(1).cpu())
        texts = writer.write(own[[*homes]], [[0]] * len(homes), 0)
        right = sum(home in text for home, text in zip(homes.values(), texts, strict=True))
        print(
            f"With {name}, a label costs {costs[-1].mean():.2f} nats, and the country is "
            f"right in {right} of {len(homes)} explanations."
        )
    p = float(stats.ttest_rel(*costs, alternative="less").pvalue)
    print(f"Paired t-test of the costs, over {len(costs[0])} held-out passages: p = {p:.1g}.")
    return p


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--out", type=Path, required=True, help="For the folders av and ar.")
    parser.add_argument("--epochs", type=int, default=1)
    parser.add_argument("--passages", type=int, default=400, help="A tenth of them is held out.")
    arguments = parser.parse_args()
    random.seed(0)
    torch.manual_seed(0)

    lm = HookedHF(arguments.model, dtype="float32")
    layer = round(DEPTH * (len(lm.engine.layout.blocks) - 1))
    rows = random.sample(read_rows(PASSAGES, ("text",)), arguments.passages)
    (vectors, labels), held = examples(lm, rows, layer), POSITIONS * max(2, len(rows) // 10)
    norm = float(f"{1.1 * vectors.norm(dim=-1).mean():.2g}")
    av, ar = (write_sidecar(lm, arguments.out / x, x, layer, norm) for x in TEMPLATES)
    save_reconstructor(lm, ar, vectors[held:], labels[held:])
    train(lm, av, vectors[held:], labels[held:], arguments.epochs)
    lm.model.save_pretrained(av.checkpoint)
    p = test(av, vectors[:held], labels[:held])
    sys.exit(0 if p < 0.01 else "The verbalizer does not clearly use its vector.")


if __name__ == "__main__":
    main()
