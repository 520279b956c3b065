"""Set phrases, whose grammar says nothing: politeness, the forms of one question, and the like."""

import re
from collections.abc import Iterator, Sequence

from ccgcomp.english.pronouns import NOMINATIVE
from ccgcomp.english.verbs import SKILLS, TASKS

HOW_TO, WHERE_TO, WHAT, WHAT_MEANS = "how to", "where to", "what", "what means"
MATERIAL = "made", "of"
"""After a noun, the first of these words adds nothing to the second."""
_ANYONE = "(?:i|one|(?:someone|a person)(?!.* (?:i|me|my) ))(?! have \\w+(?:ed|en) )"
_DEED = f"{'|'.join(sorted(SKILLS))}|(?:{'|'.join(sorted(TASKS))}) (?:an?|your|rid)"
_GENERIC = f"(?:you|we)(?= (?:{_DEED}) )(?!.* (?:i|me|my) )"
_GOOD = "(?:best|good|great|(?:most )?effective|different|various)"
_MAY = "(?:do|does|can|could|should|would)"
_IS = "(?:is|are|'s|would be)"
_ASKING = "(?= (?:how|what|when|where|which|who|why|whether|if) )"
_MENTION = "(?: the (?:word|term|phrase))?"
_MEAN = r"mean (?=(?:in \w+ )?\W*$)"
_OPENERS = {
    "": (
        "(?:hi|hello|hey)(?: there)?(?: [,!.])?|excuse me(?: ,)?|(?:please|kindly)(?: ,)?"
        "|(?:can|could|would|will) you (?:please|kindly)|(?:it should be noted|note) that"
        f"|(?:(?:can|could|would|will) (?:you|someone|somebody|anyone) (?:please )?)?"
        f"(?:tell me|show me|let me know|explain(?: to me)?){_ASKING}"
        f"|(?:do you|does anyone|does anybody) know{_ASKING}|any idea{_ASKING}"
        f"|i (?:(?:'d|would) like to know|(?:want|need) to know|wonder|was wondering){_ASKING}"
    ),
    HOW_TO: (
        f"how {_MAY} (?:{_ANYONE}|{_GENERIC})(?: best| go about)?|how (?:best )?to"
        f"|what {_MAY} {_ANYONE} do (?:in order )?to|what does it take to(?= be(?:come)? )"
        f"|(?:what|which) {_IS} (?:some (?:of the )?|the |an? )?(?:{_GOOD} )?"
        r"(?:ways?|methods?|tips|steps|procedure|process) (?:to(?! the )|(?:of|for|on)(?= \w+ing ))"
    ),
    WHERE_TO: f"where (?:do|can) {_ANYONE}|where to",
    "when": "(?:at )?what time(?= (?:do|does|did|is|are|was|were|will) )",
    "why": "for what reason|how come"
    f"|what {_IS} the reasons?(?: that| why|(?! (?:for|of|behind|to|\\?) ))",
    WHAT_MEANS: f"what {_IS} (?:the (?:meaning|definition) of|meant by){_MENTION}"
    f"|what (?:do|does)(?! (?:i|you|he|she|we|they) ){_MENTION}(?= .+ {_MEAN})",
    WHAT: f"which(?= {_IS} )",
}
_OPENER = re.compile("|".join(f"((?:{pattern}) )" for pattern in _OPENERS.values()))
_CLOSER = re.compile(
    r"(?:, )?\b(?:please|(?:many )?thanks(?: a lot| in advance)?|thank you(?: very much)?) [.!? ]*$"
)
_SUBJECTS = NOMINATIVE | {"who", "to"}
_BEFORE_MESSAGE = "with", "say", "saying", "says"
_PERIODS = {"day": "daily", "week": "weekly", "month": "monthly", "year": "yearly"}
_NO_PART = "(?! (?:the|these|those|them|us) )"
_EACH = r"(?:per|each|every|(?:(?<=\d )|(?<=times )|(?<=twice )|(?<=once ))a)"
_ANYWHERE = {
    "": "(?:, )?(?:too|as well|at all)(?= (?:[.,;!?] |$))|in fact",
    "many": f"(?:a lot|lots|plenty|a (?:large|great) number) of{_NO_PART}",
    "most": f"the majority of{_NO_PART}",
    "now": "at (?:this point in time|the present time|the moment(?= \\W))",
    **{
        adverb: f"{_EACH} {period}(?! (?:of|in|'s|that) )|on a {adverb} basis"
        for period, adverb in _PERIODS.items()
    },
    "alone": r"(?:by (?:my|your|him|her|them|our)sel(?:f|ves)|on (?:my|y?our|his|her|their) own)"
    r"(?= \W)",
}
_INNER = re.compile("|".join(f"(?<= )((?:{pattern}) )" for pattern in _ANYWHERE.values()))


def set_phrases(words: Sequence[str]) -> Iterator[tuple[range, str]]:
    """Yield the positions of each set phrase, with the word that it stands for, if any.

    >>> list(set_phrases("hi , how can i pay ? thanks".split()))
    [(range(0, 2), ''), (range(2, 5), 'how to'), (range(7, 8), '')]
    """
    line, start = " ".join(words).replace("’", "'") + " ", 0

    def positions(match: re.Match[str]) -> range:
        first = line.count(" ", 0, match.start())
        phrase = match[0].rstrip(".!? ") if match.re is _CLOSER else match[0]
        return range(first, first + len(phrase.split()))

    while (match := _OPENER.match(line, start)) and any(map(str.isalnum, line[match.end() :])):
        start = match.end()
        yield positions(match), list(_OPENERS)[(match.lastindex or 1) - 1]
        if (
            match[0].startswith("what do")
            and " to " not in match[0]
            and (verb := re.search(_MEAN, line))
        ):
            yield positions(verb), ""
    for match in _INNER.finditer(line, start):
        # With no "and" before it, "too" says that there is more than the text tells.
        if match[0].endswith(("too ", "as well ")) and " and " not in line[: match.start()]:
            continue
        yield positions(match), list(_ANYWHERE)[(match.lastindex or 1) - 1]
    if match := _CLOSER.search(line, max(start + 1, len(line) - 40)):
        own = positions(match)
        is_apart = not (words[own.start].isalpha() and words[own.start - 1].isalpha())
        is_late = own.start > line.count(" ", 0, start) + 2  # unlike that of "he gave thanks"
        is_late &= words[own.start - 1] not in _BEFORE_MESSAGE
        if (is_apart or is_late) and words[own.start - 1] not in _SUBJECTS:
            yield own, ""
