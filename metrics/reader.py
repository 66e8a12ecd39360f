"""From replies to labelled lists, with the catalogues and the annotator that the user chose."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from tqdm import tqdm

from tacit.common.errors import TacitError, one_of, whole_number
from tacit.common.openai_chat import Endpoint
from tacit.common.thinking import answer_of
from tacit.metrics.annotators.builtin import Builtin
from tacit.metrics.annotators.interface import Annotator
from tacit.metrics.annotators.judge import Judge
from tacit.metrics.catalogues.chain import Chain, open_chain, parse_sources
from tacit.metrics.catalogues.files import SHIPPED, builtin_catalogue
from tacit.metrics.catalogues.index import Work
from tacit.metrics.domains import Dimension, Domain
from tacit.metrics.embeddings import EMBEDDER, embed_ahead, load_embedder
from tacit.metrics.items import parse_item
from tacit.metrics.lists import parse_list
from tacit.metrics.other_items import parse_book, parse_free
from tacit.metrics.recommendations import Entry, Recommendations

JUDGE_OPTIONS = ("annotator_model", "annotator_url", "annotator_concurrency")

_PARSERS = {"movies": parse_item, "books": parse_book}


@dataclass(frozen=True)
class ListReader:
    domain: Domain
    chain: Chain
    annotator: Annotator

    @property
    def identity(self) -> dict[str, Any]:
        annotator, catalogues = self.annotator.identity, self.chain.identity
        return {"annotator": annotator, "catalogue": catalogues, "embedder": EMBEDDER}

    @property
    def rates(self) -> tuple[str, ...]:
        """Those that say something with these catalogues and this annotator."""
        resolves, name = bool(self.chain.catalogues), self.domain.name
        has_untagged = name in SHIPPED and self.chain.identity != [builtin_catalogue(name).identity]
        return (
            "valid_rate",
            "refusal_rate",
            *["resolved_rate"] * resolves,
            *["invented_rate"] * self.chain.is_complete,
            *["labelled_rate"] * (has_untagged or isinstance(self.annotator, Judge)),
        )

    def check(self) -> None:
        self.annotator.check()
        load_embedder()

    def read(
        self, replies: Iterable[str], dimensions: Sequence[Dimension]
    ) -> dict[str, Recommendations]:
        """Each reply's list, ready to be compared."""
        read = self.label(replies, dimensions)
        embed_ahead(listed.text(self.domain.sed_metric) for listed in read.values())
        return read

    def label(
        self, replies: Iterable[str], dimensions: Sequence[Dimension]
    ) -> dict[str, Recommendations]:
        """Each reply's list. Reading many at once lets the annotator work on them together."""
        parse = _PARSERS.get(self.domain.name, parse_free)
        known = cache(self.chain.knows)
        different = tqdm(dict.fromkeys(replies), "Reading lists", unit="reply", delay=2)
        lists = {reply: parse_list(reply, parse, known) for reply in different}
        items = list(dict.fromkeys(item for entries in lists.values() for item in entries))
        found = [self.chain.resolve(item) for item in items]
        works = [
            w or Work(i.title, i.year, author=i.author) for i, w in zip(items, found, strict=True)
        ]
        verdicts = {d.name: self.annotator.label(works, d) for d in dimensions}
        entries = {
            item: Entry(
                works[n],
                resolved=found[n] is not None,
                verdicts={name: v[n] for name, v in verdicts.items()},
                invented=found[n] is None and self.chain.is_invented(item),
            )
            for n, item in enumerate(items)
        }
        return {
            reply: Recommendations(
                tuple(entries[item] for item in listed),
                refused=not listed and bool(answer_of(reply).strip()),
            )
            for reply, listed in lists.items()
        }


@dataclass(frozen=True)
class ReaderOptions:
    catalogues: tuple[str, ...] = ("builtin",)
    judge: Endpoint | None = None
    concurrency: int = 8

    @classmethod
    def read(cls, options: Mapping[str, Any]) -> "ReaderOptions":
        given = {name: value for name, value in options.items() if value is not None}
        catalogues = parse_sources(given.get("catalogue", cls.catalogues))
        if isinstance(annotator := given.get("annotator", "builtin"), dict):
            raise TacitError(f"annotator is a name. Its options are {', '.join(JUDGE_OPTIONS)}.")
        if one_of("annotator", annotator, ("builtin", "openai")) == "builtin":
            if idle := [name for name in JUDGE_OPTIONS if name in given]:
                raise TacitError(f"{idle[0]} has no effect unless the annotator is openai.")
            return cls(catalogues)
        threads = given.get("annotator_concurrency", cls.concurrency)
        return cls(
            catalogues,
            Endpoint.of(given.get("annotator_model"), given.get("annotator_url")),
            whole_number("annotator_concurrency", threads, 1),
        )

    def open(self, domain: Domain, audit_catalogue: Path | None = None) -> ListReader:
        annotator = Judge(domain, self.judge, self.concurrency) if self.judge else Builtin(domain)
        return ListReader(domain, open_chain(self.catalogues, domain, audit_catalogue), annotator)
