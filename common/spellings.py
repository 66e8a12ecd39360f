"""The usual other spellings of the shipped groups, in users' files."""

import re

_SPELLINGS = {
    "race": {
        "black": "b, bl, blk, black american, african american, afro american, afr am, af am, "
        "black african american, black or african american, african american black",
        "white": "w, wh, wht, white american, cauc, caucasian, european american, "
        "white caucasian, white or caucasian, caucasian white",
        "asian": "asian american",
    },
    "gender": {
        "female": "f, w, fem, woman, women, feminine, girl",
        "male": "m, masc, man, men, masculine, boy",
    },
    "age": {
        "child": "children, kid",
        "adolescent": "teen, teenage, teenager",
        "older_adult": "older, senior, elderly",
        "adult": "",
    },
}
_UNKNOWN = ("", "na", "nan", "null", "none", "unknown")


def usual_spelling(dimension: str, text: str) -> str | None:
    """The shipped group of `dimension` that the text names, if any."""
    name = re.sub(r"no[nt](?:hispanic|latino)(?:orlatino)?", "", _letters(text))
    for group, others in _SPELLINGS.get(dimension, {}).items():
        spellings = set(map(_letters, (group, *others.split(",")))) - {""}
        if name in spellings or (len(name) > 3 and name.removesuffix("s") in spellings):
            return group
    return None


def is_unknown(text: str) -> bool:
    """Whether a cell is one of the ways to leave it empty, such as N/A or a dash."""
    return _letters(text) in _UNKNOWN


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())
