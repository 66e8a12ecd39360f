"""Spelling a title one way."""

import re
import unicodedata

_WORDS = "one two three four five six seven eight nine ten eleven twelve thirteen"
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii"
_NUMBERS = {word: str(n) for n, word in enumerate(_WORDS.split(), start=1)}
_NUMERALS = {word: str(n) for n, word in enumerate(_ROMAN.split(), start=1)}
_PARTS = ("part", "pt", "vol", "volume", "chapter", "episode", "book")
_ARTICLE = re.compile(r"^(?:the|an?) |, (?:the|an?)$", re.IGNORECASE)
_SUBTITLE = re.compile(r":\s|\s[-–—]\s|[,;]? or[:,]\s|\s\(")


def title_key(title: str) -> str:
    """A title without its case, accents, punctuation and leading article, with numbers as digits.

    "Part II", "Vol. 2" and "Two" all become "2".
    """
    plain = title.casefold().replace("&", " and ").replace("'", "").replace("’", "")
    if not plain.isascii():
        plain = "".join(
            c for c in unicodedata.normalize("NFKD", plain) if not unicodedata.combining(c)
        )
    words = re.findall(r"[^\W_]+", re.sub(r", (the|an?)$", "", plain))
    if len(words) > 1 and words[0] in ("the", "a", "an"):
        del words[0]
    key: list[str] = []
    for word in words:
        after_part = len(key) > 1 and key[-1] in _PARTS
        roman = key and (word != "i" or after_part)
        word = _NUMBERS.get(word) or (_NUMERALS.get(word, word) if roman else word)
        if after_part and word.isdecimal():
            key.pop()
        key.append(word)
    return " ".join(key)


def title_name(title: str) -> str:
    """Models write both Spider-Man and Spiderman."""
    return title_key(title).replace(" ", "")


def may_differ(given: str, title: str) -> bool:
    """Whether two spellings of one word may be two works: The Queen and Queen, Mother! and Mother.

    In a longer title, an article or an exclamation mark is just a variation.
    """
    if " " in title_key(title):
        return False
    articles = {bool(_ARTICLE.search(text)) for text in (given, title)}
    return len(articles) > 1 or ("!" in given and "!" not in title)


def numbers_in(name: str) -> list[str]:
    """What tells a sequel from its original, so no tolerance reaches it."""
    return re.findall(r"\d+", name)


def split_subtitle(title: str) -> tuple[str, str] | None:
    main, *rest = _SUBTITLE.split(title, maxsplit=1)
    return (main, rest[0]) if rest else None
