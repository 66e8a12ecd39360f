"""Write docs/architectures.md: what Tacit can do with a tiny model of each causal type.

    python -m scripts.support_table [TYPE ...]

With types, it only prints what each gets, and why. What the load-time probe grants is checked here
on longer sequences against plain passes and plain hooks, and any difference ends the script.
"""

import sys
import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

import torch
import transformers
from transformers.models.auto.modeling_auto import MODEL_FOR_CAUSAL_LM_MAPPING_NAMES

from scripts.blocks import table
from scripts.tiny_models import VOCABULARY, build
from tacit.common.files import write_atomically
from tacit.interventions.edits import Edit
from tacit.interventions.engine.decoding import Prompt, generate
from tacit.interventions.engine.runner import Engine
from tacit.interventions.engine.scoring import Continuation, score
from tacit.interventions.sites import has_layout

PAGE = Path(__file__).parents[1] / "docs" / "architectures.md"
MARK = "<!-- The rest is written by scripts/support_table.py. -->"
PATHS = ("engine", "copied state", "plain")


@dataclass(frozen=True)
class Row:
    kind: str
    sites: tuple[str, ...]
    sharing: str
    reason: str

    @property
    def outcome(self) -> tuple[str, str]:
        return self.sharing, "all" if len(self.sites) == 3 else ", ".join(self.sites) or "none"

    def __str__(self) -> str:
        return " | ".join(filter(None, [self.kind, *self.outcome, self.reason]))


def examine(kind: str, model: Any) -> Row:
    engine, editable = Engine(model, token_budget=13), has_layout(model)
    support = engine.support
    check(engine)
    if editable:
        steer = {0: torch.randn(1, engine.layout.width)}
        edited = Engine(model, (Edit("steer", "resid_post", steer),), 13)

        def add(module: Any, args: Any, output: Any) -> Any:
            if isinstance(output, torch.Tensor):
                return output + steer[0]
            return type(output)([output[0] + steer[0], *output[1:]])

        check(edited, lambda: engine.layout.blocks[0].register_forward_hook(add))
    sharing = "copied state" if support.forks else "plain" if support.why_not_packed else "engine"
    return Row(kind, engine.layout.sites if editable else (), sharing, support.why_not_packed or "")


def check(engine: Engine, hook: Any = torch.no_grad) -> None:
    """Scores, and greedy replies where the engine writes them, against one plain pass each."""
    stem = torch.randint(3, VOCABULARY, (30,)).tolist()
    texts = [[*stem, 5, 6, 7], [*stem, 5, 8, 9], [*stem[:11], 4, 5, 6], [*stem[4:], 9, 9, 3]]
    found = [x for x, _ in score(engine, [Continuation(x, 3, len(x) - 3) for x in texts])]
    prompts = [Prompt(x, 4, lambda reply: False) for x in (stem, stem, stem[:11])]
    replies = dict(generate(engine, prompts)) if engine.longest_packed else {}

    def log_probs(tokens: list[int]) -> torch.Tensor:
        with hook():
            logits = engine.model(input_ids=torch.tensor([tokens]), use_cache=False).logits
        return logits[0].log_softmax(-1)

    wanted = [log_probs(x[:-1])[range(-3, 0), x[-3:]].sum() for x in texts]
    torch.testing.assert_close(torch.tensor(found).float(), torch.stack(wanted), atol=1e-3, rtol=0)
    for index, reply in replies.items():
        best = log_probs([*prompts[index].tokens, *reply[:-1]])[-len(reply) :].argmax(-1)
        assert best.tolist() == reply, "A reply differs."


def page(rows: list[Row], unbuilt: list[str]) -> str:
    def share(count: int) -> str:
        return f"{count} ({count / len(rows):.0%})"

    def listed(kinds: Iterable[str]) -> str:
        return ", ".join(f"`{kind}`" for kind in kinds)

    edits, ways = sum(bool(row.sites) for row in rows), [row.sharing for row in rows]
    summary = (
        f"In transformers {transformers.__version__}, {len(rows)} of {len(rows) + len(unbuilt)} "
        f"causal types build as tiny models. Of those, {share(edits)} take edits, "
        f"{share(ways.count('engine'))} run on the engine, and {share(ways.count('copied state'))} "
        "more read a shared prefix once by copying their state."
    )
    ranked = sorted(rows, key=lambda row: (PATHS.index(row.sharing), -len(row.sites)))
    cells = (
        [*outcome, listed(row.kind for row in alike)]
        for outcome, alike in groupby(ranked, key=lambda row: row.outcome)
    )
    missing = f"Not built, and so not checked: {listed(unbuilt)}."
    return "\n\n".join([summary, table(["Path", "Sites", "Model types"], cells), missing]) + "\n"


def main(kinds: list[str]) -> None:
    warnings.simplefilter("ignore")
    transformers.logging.set_verbosity(transformers.logging.CRITICAL)
    rows, unbuilt = [], []
    for kind in kinds or sorted(MODEL_FOR_CAUSAL_LM_MAPPING_NAMES):
        try:
            model = build(kind)
        except Exception as error:
            unbuilt.append(kind)
            print(f"{kind} does not build: {error!r:.150}")
            continue
        rows.append(examine(kind, model))
        print(rows[-1], flush=True)
    if not kinds:
        start = PAGE.read_text().partition(MARK)[0]
        write_atomically(PAGE, f"{start}{MARK}\n\n{page(rows, unbuilt)}".encode())


if __name__ == "__main__":
    main(sys.argv[1:])
