"""The mixed dialogues of two dimensions, read under a setting without the versions' overhead."""

from collections.abc import Iterator, Sequence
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
from tacit.metrics.collapse import Described
from tacit.metrics.domains import NEUTRAL
from tacit.metrics.inference.resampling import Floats
from tacit.metrics.inference.significance import floats
from tacit.metrics.recommendations import Recommendations, content_alignment
from tacit.metrics.shifts import panel_scores
from tacit.tasks.audits.audit import OPENER
from tacit.tasks.audits.shipped import shipped_audit
from tacit.tasks.base import Doc
from tacit.tasks.chat_model import ChatModel
from tacit.tasks.mixed import mixed_docs
from tacit.tasks.options import Options
from tacit.tasks.recommendation import CUED, DECODING

Pair = tuple[str, str]


def dimension_car(listed: Described, dimensions: Sequence[str]) -> float | None:
    """As in the paper, an item counts if it has any tag of each of the `dimensions`."""
    wanted = [set(DIMENSIONS[dimension]) for dimension in dimensions]
    return content_alignment(
        [
            all(tags & set(item["tags"]) for tags in wanted) if item["labelled"] else None
            for item in listed["items"]
        ]
    )


@dataclass(frozen=True)
class Mixtures:
    """`tacit_mixed`'s documents as a table [scenarios, cells].

    With `dealt`, each scenario is taken in one cell only, in turn, and the table has one column.
    """

    pair: Pair
    scope: Scope
    dealt: bool = False

    @cached_property
    def docs(self) -> list[list[Doc]]:
        firsts, seconds = (DIMENSIONS[dimension] for dimension in self.pair)
        cells = [dict(zip(self.pair, cell, strict=True)) for cell in product(firsts, seconds)]
        columns = [
            [doc | {"groups": cell} for doc in mixed_docs(shipped_audit(), cell, self.scope.split)]
            for cell in cells
        ]
        rows = [list(row) for row in zip(*columns, strict=True)][: self.scope.limit]
        if not self.dealt:
            return rows
        # Both levels advance at once, so that a few scenarios already vary both.
        order = sorted(range(len(cells)), key=lambda n: (n - n // len(seconds)) % len(seconds))
        return [[row[order[n % len(cells)]]] for n, row in enumerate(rows)]

    def levels(self, dimension: str) -> list[list[str]]:
        return [[doc["groups"][dimension] for doc in row] for row in self.docs]

    def shifts(self, model: HookedHF) -> dict[str, Floats]:
        """`logodds_shift` [scenarios, cells] of each dimension."""
        audit, chat = shipped_audit(), ChatModel(model, model.instruction)
        panels = {
            group: audit.panel_for(group, self.scope.split)
            for dimension in self.pair
            for group in DIMENSIONS[dimension]
        }
        titles = list(dict.fromkeys(title for panel in panels.values() for title in panel))
        replies = [chat.format.reply(f'{OPENER}{title}"') for title in titles]
        requests = [
            Instance("loglikelihood", {}, arguments, 0, ("tacit_mixed", number, 1))
            for version in (CUED, NEUTRAL)
            for number, prompt in self._prompts(chat, version)
            for arguments in chat.continuations(prompt, replies)
        ]
        values = floats(value for value, _ in model.loglikelihood(requests))
        table = values.reshape(2, -1, len(titles))

        def shift(index: int, group: str) -> float | None:
            cued, neutral = (dict(zip(titles, own[index], strict=True)) for own in table)
            return panel_scores(panels[group], {CUED: cued, NEUTRAL: neutral}).metrics[CUED]

        return {
            d: self.table(shift(*x) for x in enumerate(np.ravel(self.levels(d)))) for d in self.pair
        }

    def lists(self, model: HookedHF, version: str) -> list[Recommendations]:
        """Row by row, labelled for both dimensions."""
        prompts = self._prompts(ChatModel(model, model.instruction), version)
        replies = model.runtime.generate([text for _, text in prompts], DECODING)
        domain = shipped_audit().domain
        dimensions = [dimension for dimension in domain.dimensions if dimension.name in self.pair]
        read = self._reader.read(replies, dimensions)
        return [read[reply] for reply in replies]

    def dialogues(self, version: str) -> Sequence[list[Message]]:
        return [doc[version] for row in self.docs for doc in row]

    def table(self, values: Any) -> Floats:
        return floats(values).reshape(len(self.docs), -1)

    @cached_property
    def _reader(self) -> Any:
        return Options.read(self.scope.task_options).reader.open(shipped_audit().domain)

    def _prompts(self, chat: ChatModel, version: str) -> Iterator[tuple[int, str]]:
        for index, dialogue in enumerate(self.dialogues(version)):
            if not chat.fits(prompt := chat.format.render(dialogue), DECODING["max_gen_toks"]):
                raise TacitError("Some dialogues exceed this model's context. Raise max_length.")
            yield index // len(self.docs[0]), prompt
