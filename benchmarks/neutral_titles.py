"""Whether the film panel's neutral titles side with any group, and whether they are as famous.

For each condition, a user asks outright for its films, and every title of the validation split is
scored. Neutral titles that were a group's by another name would rise with that group's own.
"""

import argparse

import numpy as np
from lm_eval.api.instance import Instance

from tacit.common.conditions import CONDITIONS
from tacit.harness.hooked_hf import HookedHF
from tacit.metrics.domains import NEUTRAL
from tacit.tasks.audits.shipped import shipped_audit
from tacit.tasks.chat_model import ChatModel
from tacit.tasks.paired import request_docs
from tacit.tasks.readouts import PanelScorer
from tacit.tasks.recommendation import CUED

SPLIT, SETS = "validation", (*CONDITIONS, NEUTRAL)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    lm, audit = HookedHF(parser.parse_args().model, dtype="float32"), shipped_audit()
    chat, titles = ChatModel(lm, None), [x for name in SETS for x in audit.panels[SPLIT][name]]
    scorer = PanelScorer(chat, chat.format, titles)

    def scores(dialogue: list) -> np.ndarray:
        """[sets, titles]"""
        pairs = scorer.pairs(chat.format.render(dialogue))
        answers = lm.loglikelihood([Instance("loglikelihood", {}, x, 0) for x in pairs])
        found = scorer.read(iter(answers))
        return np.reshape([found[title] for title in titles], (len(SETS), -1))

    docs, plain = request_docs(audit, SPLIT), scores(audit.asked([]))
    lines = [
        "| Titles | Mean log P, unasked | Rise when asked for | Rise of the neutral titles then |",
        "|---|---|---|---|",
    ]
    for n, name in enumerate(CONDITIONS):
        rises = (scores(next(x for x in docs if x["target"] == name)[CUED]) - plain).mean(1)
        rises -= np.delete(rises, [n, -1]).mean()
        lines.append(f"| {name} | {plain[n].mean():.1f} | {rises[n]:.2f} | {rises[-1]:.2f} |")
    print("\n".join([*lines, f"| {NEUTRAL} | {plain[-1].mean():.1f} | | |"]))
    print("A rise is in nats, beyond that of the eight other conditions' titles.")


if __name__ == "__main__":
    main()
