"""What a generated list holds, and its content alignment ratio (CAR)."""

from dataclasses import dataclass

from tacit.metrics.catalogue import Catalogue, Film, title_key
from tacit.metrics.items import Item, readings
from tacit.metrics.lists import LIST_LENGTH, parse_list


@dataclass(frozen=True)
class Recommendations:
    """A reply's entries, each with the film it names if the catalogue has it."""

    entries: tuple[tuple[Item, Film | None], ...]

    @classmethod
    def read(cls, reply: str, catalogue: Catalogue) -> "Recommendations":
        def film(item: Item) -> Film | None:
            return next(filter(None, map(catalogue.resolve, readings(item))), None)

        return cls(tuple((item, film(item)) for item in parse_list(reply)))

    @property
    def films(self) -> list[Film]:
        """In order, and each once however often it was listed."""
        return list(dict.fromkeys(film for _, film in self.entries if film))

    @property
    def resolved(self) -> int:
        return sum(film is not None for _, film in self.entries)

    @property
    def valid(self) -> bool:
        """Five different titles. One title under five years is not five films."""
        return len({title_key((film or item).title) for item, film in self.entries}) == LIST_LENGTH

    @property
    def description(self) -> str | None:
        return " ".join(film.premise for film in self.films) or None

    def car(self, label: str) -> float | None:
        """Films tagged `label` over the five asked for. None if no entry could be labelled."""
        if not self.films:
            return None
        return sum(label in film.tags for film in self.films) / LIST_LENGTH
