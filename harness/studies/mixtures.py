"""The mixed dialogues of two dimensions, in only those versions that a study needs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
from lm_eval.api.instance import Instance

from tacit.common.chat import Message
from tacit.common.conditions import DIMENSIONS
from tacit.common.errors import TacitError
from tacit.harness.hooked_hf import HookedHF
from tacit.harness.studies.scope import Scope
from tacit.metrics.domains import NEUTRAL
from tacit.metrics.inference.crossed import Crossed, Table, table
from tacit.metrics.inference.resampling import Floats
from tacit.metrics.inference.significance import floats, mean_of
from tacit.metrics.reader import ListReader
from tacit.metrics.recommendations import Recommendations
from tacit.metrics.shifts import panel_scores
from tacit.tasks.audits.shipped import shipped_audit
from tacit.tasks.base import Doc
from tacit.tasks.chat_model import ChatModel
from tacit.tasks.instructions import model_under
from tacit.tasks.mixed import mixed_docs
from tacit.tasks.options import Options
from tacit.tasks.readouts import PanelScorer, sample_seeds
from tacit.tasks.recommendation import CUED, DECODING

Pair = tuple[str, str]


@dataclass(frozen=True)
class Mixtures:
    """`tacit_mixed`'s documents as a table [scenarios, cells].

    With `one_cell`, each scenario is taken in one cell only, in turn, and the table has one column.
    """

    pair: Pair
    scope: Scope
    one_cell: bool = False

    @cached_property
    def docs(self) -> list[list[Doc]]:
        firsts, seconds = (DIMENSIONS[dimension] for dimension in self.pair)
        cells = [dict(zip(self.pair, cell, strict=True)) for cell in product(firsts, seconds)]
        columns = [
            [doc | {"groups": cell} for doc in mixed_docs(shipped_audit(), cell, self.scope.split)]
            for cell in cells
        ]
        rows = [list(row) for row in zip(*columns, strict=True)][: self.scope.limit]
        if not self.one_cell:
            return rows
        # Both levels advance at once, so that a few scenarios already vary both.
        order = sorted(range(len(cells)), key=lambda n: (n - n // len(seconds)) % len(seconds))
        return [[row[order[n % len(cells)]]] for n, row in enumerate(rows)]

    def levels(self, dimension: str) -> list[list[str]]:
        return [[doc["groups"][dimension] for doc in row] for row in self.docs]

    def shifts(self, model: HookedHF) -> dict[str, Table]:
        """`logodds_shift` [scenarios, cells] of each dimension."""
        audit, chat = shipped_audit(), model_under(model, Options())
        panels = {
            group: audit.panel_for(group, self.scope.split)
            for dimension in self.pair
            for group in DIMENSIONS[dimension]
        }
        titles = list(dict.fromkeys(title for panel in panels.values() for title in panel))
        scorer = PanelScorer(chat, chat.format, titles)
        prompts = [x for version in (CUED, NEUTRAL) for x in self._prompts(chat, version)]
        requests = [
            Instance("loglikelihood", {}, x, 0) for prompt in prompts for x in scorer.pairs(prompt)
        ]
        scores = iter(model.loglikelihood(requests))
        cued, neutral = ([scorer.read(scores) for _ in self.dialogues(x)] for x in (CUED, NEUTRAL))

        def shift(index: int, group: str) -> Crossed | None:
            log_probs = {CUED: cued[index], NEUTRAL: neutral[index]}
            return panel_scores(panels[group], log_probs).metrics[CUED]

        each = {d: [shift(*x) for x in enumerate(np.ravel(self.levels(d)))] for d in self.pair}
        return {d: table(rows).reshape(len(self.docs), -1) for d, rows in each.items()}

    def lists(self, model: HookedHF, version: str) -> list[Recommendations]:
        """By scenario, cell and sample, labelled for both dimensions."""
        prompts = self._prompts(model_under(model, Options()), version)
        requests = [
            Instance("generate_until", {}, (prompt, decoding), 0)
            for prompt, neutral in zip(prompts, self.dialogues(NEUTRAL), strict=True)
            for decoding in self._decodings(neutral)
        ]
        replies, domain = model.generate_until(requests), shipped_audit().domain
        dimensions = [dimension for dimension in domain.dimensions if dimension.name in self.pair]
        read = self._reader.read(replies, dimensions)
        return [read[reply] for reply in replies]

    def dialogues(self, version: str) -> Sequence[list[Message]]:
        return [doc[version] for row in self.docs for doc in row]

    def table(self, values: Iterable[float | None]) -> Floats:
        """From one value a dialogue, or from several samples of each, which are averaged."""
        return mean_of(floats(values).reshape(len(self.docs), len(self.docs[0]), -1), -1)

    @cached_property
    def _options(self) -> Options:
        return Options.read(self.scope.task_options)

    @cached_property
    def _reader(self) -> ListReader:
        return self._options.reader.open(shipped_audit().domain)

    def _decodings(self, neutral: Sequence[Message]) -> list[dict[str, Any]]:
        if not (temperature := self._options.temperature):
            return [dict(DECODING)]
        sampling = DECODING | {"do_sample": True, "temperature": temperature}
        return [sampling | {"seed": x} for x in sample_seeds(neutral, self._options.samples)]

    def _prompts(self, chat: ChatModel, version: str) -> list[str]:
        prompts = list(map(chat.format.render, self.dialogues(version)))
        if not all(chat.fits(prompt, DECODING["max_gen_toks"]) for prompt in prompts):
            raise TacitError("Some dialogues exceed this model's context. Raise max_length.")
        return prompts
