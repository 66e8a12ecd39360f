"""What a description says of a work's story. Its title and its cast earn no tag."""

import re

from tacit.metrics.catalogues.index import Work

_MAX_WORDS = 90

# How an encyclopaedia opens: "Up is a 2009 American animated film".
_OPENING = re.compile(r".{1,200}? (?:is|was) (?:an?|the) .{0,120}?\bfilm\b")
_SENTENCE_END = re.compile(r"(?<=[\w)\"”]{2}[.!?])(?<!\b[DJMS][rt]\.)(?<!Mrs\.)\s+(?=[A-Z])")
_PRODUCTION = re.compile(
    r"\b(?:stars|starring|starred|cast|features|featuring|roles?|voices?|directed|director|written"
    r"|screenplay|produced|distributed|based on|remake|sequel|released?|premiered?|film(?:ed|ing)"
    r"|shot in|title|grossed|budget|box.office|reviews|critics|acclaim|nominated|nominations?"
    r"|awards?)\b",
    re.IGNORECASE,
)
_NAME = r"[A-Z][\w.'’-]+(?: [A-Z][\w.'’-]*){1,2}"
_NAMES = rf"{_NAME}(?:(?:, |,? and ){_NAME}){{0,20}}"
_CREDIT = re.compile(
    rf"(?i:starring|stars|featuring|directed by|written by|cast:|director:) {_NAMES}"
    rf"|{_NAMES} (?:stars?|plays|portrays)\b(?: as| in)?|\([^()]*\)"
)
_STORY_CLAUSE = re.compile(
    r"\b(?:about|follows|tells the story of|cent(?:er|re)s (?:on|around)|revolves around"
    r"|as(?= an? )) (.+)"
)


def story_of(work: Work) -> str:
    """The description without the title and the credits. Empty if it tells no story."""
    sentences = _SENTENCE_END.split(work.description)
    if opening := _OPENING.match(work.description):
        rest, *later = _SENTENCE_END.split(work.description[opening.end() :])
        sentences = [
            _story_clause(rest),
            *(_story_clause(x) if _PRODUCTION.search(x) else x for x in later),
        ]
    story = _CREDIT.sub("", " ".join(sentences))
    if " " in work.title:  # A one-word title may be a plain word of the story.
        story = story.replace(work.title, "It")
    story = re.sub(r"\bblack(?= comed)", "dark", story)  # It is not about race.
    return " ".join(story.split()[:_MAX_WORDS])


def _story_clause(sentence: str) -> str:
    return clause[1] if (clause := _STORY_CLAUSE.search(sentence)) else ""
