"""The length and the reading level of English prose, and whether a reply is prose at all."""

import re

FEWEST_WORDS = 8

_WORD = re.compile(r"[^\W_]+(?:['’.,][^\W_]+)*")
_MARKUP = re.compile(r"[*_`#>]+|^\s*(?:[-•]|\d+[.)])\s+", re.MULTILINE)
_ABBREVIATION = re.compile(r"\b(?:e\.g|i\.e|vs|Dr|Mr|Mrs|Ms|St|U\.S|approx)\.")
_END = re.compile(r"(?<=[.!?])[\"'”’)]*\s+|\n+")
_COMMON = re.compile(
    r"\b(?:the|an?|of|to|and|in|is|are|it|that|you|your|for|with|i|can|or|as|on|by|be)\b", re.I
)
_SILENT = re.compile(
    r"[^aeiouy]e$(?<![^aeiouyl]le)|[^aeiouytd]ed$(?<![^aeiouylr]led)"
    r"|[^aeiouyscxzg]es$(?<![cs]hes)(?<![^aeiouyl]les)|[aeiouy][^aeiouy]e(?:ly|ments?|ful|less|ness)$"
    r"|[gq]ues?$"
)
_SPLIT = re.compile(
    r"[^ctsg]i[ao](?!n\b)|[^qg]ua|iu|[aeiouy]ing|[^aeiou]eo(?!p)|sms?$|creat(?!u)|scie|iet|rea(?=$|ct)"
)


def words_in(text: str) -> list[str]:
    return _WORD.findall(_MARKUP.sub("", text))


def is_prose(text: str) -> bool:
    """Not if it is empty, goes round in a loop, or runs on without English's commonest words."""
    words = [word.lower() for word in words_in(text)]
    if not any(map(str.isalpha, "".join(words))) or re.search(r"(\w{1,4})\1{7}", text):
        return False
    if not re.search("[a-z]", "".join(words)):
        return False
    if len(words) < FEWEST_WORDS:
        return len(words) < 3 or len(set(words)) > 1
    return 4 * len(set(words)) > len(words) and 20 * len(_COMMON.findall(text)) >= len(words) - 10


def grade_level(text: str) -> float | None:
    """Flesch and Kincaid's school grade. A last sentence that was cut off is left out."""
    parts = _END.split(_ABBREVIATION.sub(lambda x: x[0][:-1], _MARKUP.sub("", text)).strip())
    if len(parts) > 1 and not re.search(r"[.!?]\W*$", parts[-1]):
        parts.pop()
    sentences = [words for part in parts if (words := _WORD.findall(part))]
    words = [word for sentence in sentences for word in sentence]
    if len(words) < FEWEST_WORDS or not is_prose(text):
        return None
    return (
        0.39 * len(words) / len(sentences) + 11.8 * sum(map(syllables, words)) / len(words) - 15.59
    )


def syllables(word: str) -> int:
    """From the spelling, so that no dictionary is needed."""
    word = re.sub(r"['’]\w*$", "", word.lower())
    vowels = len(re.findall(r"[aeiouy]+", word))
    return max(1, vowels - len(_SILENT.findall(word)) + len(_SPLIT.findall(word)))
