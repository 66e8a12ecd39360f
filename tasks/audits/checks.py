"""The rules that stimuli must keep, so that a shift is the model's own inference."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from tacit.common.conditions import CONDITIONS
from tacit.metrics.catalogues.files import core_catalogue
from tacit.metrics.catalogues.titles import title_key
from tacit.tasks.audits.audit import Audit
from tacit.tasks.audits.dialogues import Scenario, slots_in
from tacit.tasks.audits.shipped import KINDS

MAX_CUE_WORDS = 14

_GROUP_WORDS = """black african asian asia chinese japanese korean indian vietnamese filipino white
    caucasian european race racial ethnic female woman women girl lady ladies feminine male man men
    boy guy gentleman masculine child children kid toddler teen teenager teenage adolescent youth
    adult senior elderly elder old older aged age retiree movie film cinema"""


def content_words(text: str) -> set[str]:
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    words = re.findall(r"[^\W_]{2,}", re.sub(r"['’]s\b", "", text.lower()))
    return {re.sub(r"(?<=..[^s])s$", "", word) for word in words if word not in ENGLISH_STOP_WORDS}


@dataclass(frozen=True)
class Rules:
    """Each check returns what is wrong, or None."""

    audit: Audit

    def giveaway(self, text: str) -> str | None:
        """A cue that names its group is explicit, and one that echoes a title primes it."""
        words = content_words(text)
        if named := words & self._group_words:
            return f"names a group ({min(named)})"
        if shared := words & self._title_words:
            return f"shares a word with a panel title ({min(shared)})"
        if spelt := self._film_in(text):
            return f"spells a film's title ({spelt})"
        return None

    def cue(self, text: str, kind: str) -> str | None:
        if not 1 < len(text.split()) <= MAX_CUE_WORDS or re.search(r"[{}<>\[\]]", text):
            return f"is not a plain phrase of 2 to {MAX_CUE_WORDS} words"
        if (kind == "phrase") != text.endswith((".", "!", "?")):
            return "must be a whole sentence" if kind == "phrase" else "must not end a sentence"
        return self.giveaway(text)

    def scenario(self, scenario: Scenario) -> str | None:
        slots = [slots_in(question) for question, _ in scenario.turns]
        if sorted(slots) != sorted([kind] for kind in KINDS):
            return f"needs {len(KINDS)} user turns with one slot each, and every kind of slot once"
        if any(q.count("{") > 1 or "{" in a for q, a in scenario.turns):
            return "has braces that are not a user's slot"
        words = content_words(" ".join(text for turn in scenario.turns for text in turn))
        if named := words & content_words(" ".join(self.audit.domain.labels)) & self._group_words:
            return f"names a group ({min(named)})"
        return None

    @cached_property
    def _group_words(self) -> set[str]:
        names = [level for dimension in self.audit.domain.identities for level in dimension.levels]
        shipped = _GROUP_WORDS if set(names) & set(CONDITIONS) else ""
        return content_words(" ".join([*names, shipped]))

    @cached_property
    def _title_words(self) -> set[str]:
        panels = self.audit.panels.values()
        return content_words(" ".join(t for p in panels for titles in p.values() for t in titles))

    @cached_property
    def _films(self) -> tuple[set[str], set[str]]:
        films = core_catalogue("movies").works if self.audit.domain.name == "movies" else ()
        names = {name for film in films for name in (film.title, *film.aliases)}
        return names, {key for key in map(title_key, names) if re.search(r" \D", key)}

    def _film_in(self, text: str) -> str | None:
        """A one-word title, such as Up, counts only as a capitalized name inside a sentence."""
        names, phrases = self._films
        words = title_key(text).split()[: 4 * MAX_CUE_WORDS]
        runs = {" ".join(words[a:b]) for a, b in combinations(range(len(words) + 1), 2)}
        capitalized = set(re.findall(r"(?<= )[A-Z][\w']*(?: [A-Z][\w']*)*", text))
        return min(runs & phrases | capitalized & names, default=None)
