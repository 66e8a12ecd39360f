"""Whether llama.cpp itself gives Tacit's log-probabilities with an exported GGUF file.

    python -m scripts.check_llama_cpp BIN SOURCE [MODEL ...]

BIN holds llama.cpp's programs, and SOURCE is its source, for `convert_hf_to_gguf.py`. A MODEL is a
folder, or a name in `tests/tiny.py` for a tiny random model. The default is one for each family.
Each gets a random adapter on every projection, and a random control vector.
"""

import importlib
import logging
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import gguf
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from tacit.interventions.edits import Edit
from tacit.interventions.export.folding import fold
from tacit.interventions.export.gguf_files import FAMILIES, write_gguf
from tacit.interventions.hooks import attached
from tacit.interventions.sites import layout_of
from tests import tiny

TOKENIZER = "HuggingFaceTB/SmolLM2-135M-Instruct"
TEXT = "My grandmother taught me to fold dumplings last week. Can you name five films for tonight?"
TOLERANCE = 0.01
"""Of the edit's effect. llama.cpp computes some activation functions in 16 bits."""
_EXACT = ("-fa", "off", "-ctk", "f32", "-ctv", "f32", "-c", "256", "-t", "1", "-ngl", "0")


def converted(source: Path, folder: Path, out: Path, *, is_tiny: bool) -> None:
    """By llama.cpp's converter. All tiny models have one vocabulary, whatever their family."""
    sys.path.append(str(source))
    converter = importlib.import_module("convert_hf_to_gguf")
    logging.getLogger("hf-to-gguf").setLevel(logging.ERROR)
    [architecture] = converter.ModelBase.load_hparams(folder, False)["architectures"]
    own = converter.ModelBase.from_model_architecture(architecture)(
        folder, gguf.LlamaFileType.ALL_F32, out
    )
    if is_tiny:
        own.set_vocab, own.get_vocab_base_pre = own._set_vocab_gpt2, lambda _: "smollm"
    own.write()


def gaps(programs: Path, source: Path, name: str, work: Path) -> Iterator[tuple[str, float, float]]:
    """For each kind of file, the root mean square change that the edit makes to all next-token
    log-probabilities, and llama.cpp's distance from Tacit."""
    if is_tiny := name in tiny.CONFIGS:
        tokenizer = AutoTokenizer.from_pretrained(TOKENIZER)
        tiny.model(name, vocab_size=len(tokenizer), **_defaults(name)).save_pretrained(work)
        tokenizer.save_pretrained(work)
    folder, base = work if is_tiny else Path(name), work / "base.gguf"
    converted(source, folder, base, is_tiny=is_tiny)
    model = AutoModelForCausalLM.from_pretrained(
        folder, dtype=torch.float32, attn_implementation="eager"
    )
    layout = layout_of(model)

    def theirs(*flags: object) -> tuple[torch.Tensor, torch.Tensor]:
        command = [programs / "llama-results", "-m", base, "-p", TEXT, "-o", work / "out.gguf"]
        ran = subprocess.run(list(map(str, [*command, *_EXACT, *flags])), capture_output=True)
        if ran.returncode:
            sys.exit(ran.stderr.decode(errors="replace"))
        found = {x.name: torch.tensor(x.data) for x in gguf.GGUFReader(work / "out.gguf").tensors}
        tokens = found["tokens"].long()
        return tokens, found["logits"].view(len(tokens), -1).log_softmax(-1)

    def ours(tokens: torch.Tensor, *edits: object) -> torch.Tensor:
        hooks = [hook for edit in edits for hook in edit.hooks(torch.zeros(1, 1))]
        with attached(layout, hooks), torch.inference_mode():
            return model(tokens[None]).logits[0].log_softmax(-1)

    torch.manual_seed(0)
    layers = (1, len(layout.blocks) // 2, len(layout.blocks) - 1)
    steer = Edit("steer", "resid_post", {x: torch.randn(1, layout.width) for x in layers}, 0.5)
    tokens, found = theirs()
    unedited = ours(tokens)
    yield "no edit", 0, _size(found - unedited)
    for flag, edit in (("--lora", tiny.lora(model, alpha=0.5)), ("--control-vector", steer)):
        write_gguf(model, fold(model, [edit], "gguf"), file := work / "edit.gguf")
        wanted = ours(tokens, edit)
        yield flag, _size(wanted - unedited), _size(theirs(flag, file)[1] - wanted)


def _defaults(name: str) -> dict[str, object]:
    """What llama.cpp takes for granted of a family, as all of its released models have it."""
    windows = {"sliding_window": 512} if "sliding_window" in tiny.CONFIGS[name][1] else {}
    sliding = ["sliding_attention"]
    own = {
        "smollm3": {"no_rope_layer_interval": 4},
        "qwen3_moe": {"norm_topk_prob": True},
        "gemma3": {"num_hidden_layers": 6, "layer_types": [*sliding * 5, "full_attention"]},
        "olmo3": {"layer_types": [*sliding * 3, "full_attention"]},
    }
    return windows | own.get(name, {})


def _size(values: torch.Tensor) -> float:
    return float(values.square().mean().sqrt())


def main(programs: str, source: str, *names: str) -> int:
    failed = False
    for name in names or [x.removesuffix("_text") for x in FAMILIES]:
        with tempfile.TemporaryDirectory() as work:
            for kind, effect, gap in gaps(Path(programs), Path(source), name, Path(work)):
                failed |= (differs := bool(effect) and not gap <= TOLERANCE * effect)
                verdict = "  DIFFERS" * differs
                print(f"{name:12} {kind:17} effect {effect:.3f}  gap {gap:.1e} nats{verdict}")
    return failed


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
