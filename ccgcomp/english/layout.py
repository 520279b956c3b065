r"""How typed text is laid out: paragraphs, headings, the items of lists, and "Field: value" lines.

>>> [(item.label, item.text) for item in items("Steps\n1. Open the\nvalve 2. Drain it")]
[('', 'Steps'), ('1.', 'Open the valve'), ('2.', 'Drain it')]
"""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from ccgcomp.english import negation, pronouns, verbs
from ccgcomp.english.auxiliaries import AUXILIARIES, MODALS
from ccgcomp.english.casing import is_function_word
from ccgcomp.english.connectives import COORDINATING_WORDS, SUBORDINATORS
from ccgcomp.english.determiners import COMMON_DETERMINERS, NAME_JOINERS, NEVER_NAMES
from ccgcomp.english.inflection import is_past
from ccgcomp.english.lemmas import dictionary_lemmas, is_inflected_verb, lemma_of
from ccgcomp.english.negation import ADVERBS
from ccgcomp.english.numerals import PLAIN_SCALES
from ccgcomp.english.prepositions import PREPOSITIONS, SURE_PARTICLES
from ccgcomp.english.punctuation import BULLETS, LABEL
from ccgcomp.english.tidying import rewritten, tidied

ANSWERS = {"yes": True, "true": True} | dict.fromkeys(negation.ANSWERS, False)
"""The values that say whether a field holds."""
FIELD_WORDS = 6
_ITEM_WORDS = 5
_SHORT_LINE = 40  # characters; text is seldom wrapped so narrowly

_UNITS = "", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"
_ROMAN = ["x" * tens + units for tens in range(3) for units in _UNITS]
_LABEL = re.compile(rf"(?<!\S)(?:{LABEL.pattern})(?: (?=\S)|(?<=[.){BULLETS}])(?=[A-Z][a-z]))")
_SIGN = re.compile(rf"[{BULLETS})]|\.(?<![^\W\dIVXivx]{{2}}\.)(?=.)|^\W")  # of any label
_LINE_BREAK = re.compile(r"\r\n?|[\n\f\u2028\u2029]")
_FIELD = re.compile(r"[A-Z][\w'’/-]*(?: [\w'’/-]+){0,3}: +\S")
_ANSWERED = re.compile(
    rf"(: (?i:{'|'.join(ANSWERS)})(?:[,;]|(?= [A-Z]))) (?=(?:[\w-]+ ){{0,3}}[\w-]+: )"
)
_RUN_IN = re.compile(r"(?:^|(?<=[.!?] ))([A-Z]\w*(?: \w+){0,2}): (?=([A-Z]\w*) (\w+))")
_LAST = SURE_PARTICLES | {"on", "in", "below", "following", "do"}  # these may end a sentence
_INCOMPLETE = AUXILIARIES | ADVERBS | PREPOSITIONS | SUBORDINATORS | COORDINATING_WORDS


class Link(Enum):
    """How an item stands to the text before it."""

    APART = auto()
    WITHIN = auto()
    """It goes on with the sentence, as the first item after "shall not:" does."""
    CONJOINED = auto()
    """It goes on too, and only its label joins it to the item before."""


class Item(NamedTuple):
    """A stretch of tidied text, after any bullet, number or letter."""

    label: str
    text: str
    link: Link = Link.APART


def items(text: str) -> list[Item]:
    """Cut a text as it was typed. Most texts are one item with no label."""
    whole = tidied(text)
    if text.isprintable() and ":" not in whole and not _SIGN.search(whole):
        return [Item("", whole)]
    found: list[Item] = []
    is_open = False  # whether the items so far complete the words before the list
    lines = list(map(str.strip, _LINE_BREAK.split(text)))
    series = _in_series({match[0].strip() for match in map(_LABEL.match, lines) if match})
    for block in _blocks(lines, series):
        for place, (label, body) in enumerate(_labelled(block, series)):
            link, before = Link.APART, found[-1] if found else Item("", ".")
            if not (label and before.label):
                is_inside = place > 0 and before.text[-1] not in ".!?:"
                is_open = bool(label) and (is_inside or _is_stem(before.text))
                link = Link.WITHIN if is_open else link
            elif _last_word(before.text) in COORDINATING_WORDS:
                link = Link.WITHIN
            elif is_open := is_open and not re.search(r"[.!?] [A-Z]|:$", before.text):
                link = Link.WITHIN if before.text[-1] == "," else Link.CONJOINED
            found.append(Item(label, body, link))
    return found


def _blocks(typed: list[str], series: set[str]) -> Iterator[str]:
    """Yield a text's lines, tidied, with those that were only wrapped joined again."""
    lines: list[str] = []
    for line in [*typed, ""]:
        if lines and not (line and _is_wrapped(lines, line, series)):
            block = _ANSWERED.sub("\\1\n", rewritten("\n".join(lines)))
            yield from filter(None, _RUN_IN.sub(_as_heading, block).split("\n"))
            lines = []
        lines += [line] * bool(line)


def _as_heading(match: re.Match[str]) -> str:
    """End the line after "Note:" or "Step 2:", if a sentence of its own follows."""
    name, first, second = match[1].split(), match[2].lower(), match[3]
    is_order = first in dictionary_lemmas(first).get("VERB", ()) and second in COMMON_DETERMINERS
    is_heading = is_field(name) and not is_inflected_verb(name[-1].lower())
    return f"{match[1]}:\n" if is_heading and (is_order or first in NEVER_NAMES) else match[0]


def _is_wrapped(lines: list[str], line: str, series: set[str]) -> bool:
    """Tell whether a line goes on with the lines before it."""
    before, label, first = lines[-1], _LABEL.match(line), line.split()[0]
    if before[-1] in "-\u00ad" and before[-2:-1].isalpha():
        return True
    is_cut = before[-1].isalpha() and _last_word(before) in _INCOMPLETE | COMMON_DETERMINERS
    if label and label[0].strip() in series:
        return False
    if label and _opens_line(label):  # but not in "rose to" and "12. That was all"
        return is_cut and label[0][0].isdigit() and not _LABEL.match(lines[0])
    is_field = _FIELD.match(lines[0]) and (len(lines) == 1 or _FIELD.match(line))
    if before[0] == "#" or (_FIELD.match(line) and (is_field or not is_cut)):
        return False
    if is_cut or before[-1] == "," or not line[0].isupper():
        return True
    is_title = len(lines) == 1 and all(
        not w.islower() or is_function_word(w) for w in before.split()
    )
    is_opener = is_function_word(first.lower()) and first != "I" and not before.isupper()
    is_note = before.split()[-1].islower() and is_inflected_verb(first.lower())
    is_whole = len(before) <= _SHORT_LINE and _is_clause(before.split())
    return not (is_field or is_opener or is_note or is_whole or (is_title and not line.isupper()))


def _is_clause(words: Sequence[str]) -> bool:
    """Tell whether a line has a verb after its first word, and ends in no verb that needs more."""
    last = lemma_of(words[-1], "VERB")
    is_cut = is_inflected_verb(words[-1]) and not verbs.is_intransitive(last)
    has_verb = any(is_inflected_verb(word) and is_past(word) for word in words[1:])
    return has_verb and not (is_cut or words[-1].istitle() or words[-1] in NEVER_NAMES)


def _labelled(block: str, series: set[str]) -> list[tuple[str, str]]:
    """Cut a line at its labels. Only one that opens the line may be the only one of its series."""
    matches = list(_LABEL.finditer(block))
    labels: list[re.Match[str]] = []
    inner = _in_series({match[0].strip() for match in matches})
    for match in matches:
        label, before = match[0].strip(), block[max(0, match.start() - 30) : match.start()].strip()
        is_free = before[-1:] in ".!?:;," or _last_word(before) in COORDINATING_WORDS
        if not match.start():
            is_label = label in series or _opens_line(match)
        elif label in "-–—*+":
            is_label = bool(labels) and labels[0][0] == match[0] and block[match.end()].isupper()
        elif label[-1] == "." and not _is_item_number(match, before, is_free):
            is_label = False
        elif labels and label in _successors(labels[-1][0].strip()):
            is_label = True
        else:
            is_first = label.strip("().:[]").lower() in ("1", "a", "i") and (
                is_free or label[0] == "("
            )
            is_label = label in BULLETS or (is_first and label in inner)
        labels += [match] * is_label
    ends = [*(match.start() for match in labels), len(block)]
    parts = [
        (m[0].strip(), block[m.end() : end].strip())
        for m, end in zip(labels, ends[1:], strict=True)
    ]
    if not all(body for _, body in parts):  # labels with nothing between them are the text itself
        return [("", block)]
    return [("", block[: ends[0]].strip())] * bool(ends[0]) + parts


def _opens_line(match: re.Match[str]) -> bool:
    """Tell a label from the start of "A. Smith sued", "1.5 million fled" or "# 5 won"."""
    label = match[0].strip()
    word, second, *_ = [*match.string[match.end() : match.end() + 60].split(), "", ""]
    if label[0].isupper() and label[-1] == ".":
        is_subject = (
            word[-1] == "," or second in _INCOMPLETE or is_inflected_verb(second.rstrip("."))
        )
        return word.lower() in NEVER_NAMES or (_is_common(word) and not is_subject)
    if label[-1].isdigit():
        return word.istitle() and _is_common(word) and word.lower() not in PLAIN_SCALES
    return label not in ("#", ">") or not word[:1].isdigit()


def _is_item_number(match: re.Match[str], before: str, is_free: bool) -> bool:
    """Tell the "2." of "the valve 2. Drain" from that of "set it to 2. Wait", or an initial."""
    is_needed = _last_word(before) in _INCOMPLETE - _LAST and not is_free
    return _opens_line(match) and not is_needed


def _in_series(labels: set[str]) -> set[str]:
    """Return the labels that another follows, with those others."""
    pairs = ((label, after) for label in labels for after in _successors(label) if after in labels)
    return {label for pair in pairs for label in pair}


def _successors(label: str) -> list[str]:
    """Return the labels that may follow one: "(ii)" or "(j)" after "(i)"."""
    count = label.strip("().:[]").rpartition(".")[2]
    following = [str(int(count) + 1)] if count.isdigit() else []
    following += [chr(ord(count) + 1)] if count.isalpha() and len(count) == 1 else []
    if count and count.lower() in _ROMAN[:-1]:
        roman = _ROMAN[_ROMAN.index(count.lower()) + 1]
        following.append(roman if count.islower() else roman.upper())
    start, _, end = label.rpartition(count or " ")
    return [start + each + end for each in following]


def _is_stem(text: str) -> bool:
    """Tell whether a text needs the list after it, as "You may not:" and "It includes:" do."""
    word = _last_word(text)
    is_verb = dictionary_lemmas(word).keys() == {"VERB"} and not word.endswith(("ing", "ed"))
    is_verb &= lemma_of(word, "VERB") not in ("follow", *verbs.SAYING)
    is_cut = lemma_of(word, "VERB") in _INCOMPLETE - _LAST
    return (text[-1] == ":" or text[-1].isalpha()) and (is_verb or is_cut)


def _last_word(text: str) -> str:
    return text.rstrip(":").rpartition(" ")[2].lower().replace("n't", " not").rpartition(" ")[2]


def _is_common(word: str) -> bool:
    form = word.lower().rstrip(".,:;")
    return is_function_word(form) or bool(dictionary_lemmas(form))


def takes_verbs(stem: str) -> bool:
    """Tell by the last word before a list that its items start with verbs."""
    return lemma_of(stem, "VERB") in MODALS | ADVERBS


def is_field(words: Sequence[str]) -> bool:
    """Tell whether the words before a colon name a field, and are no "She said" or "It is"."""
    forms = [word.lower() for word in words]
    is_cut = lemma_of(forms[-1], "VERB") in verbs.SAYING | AUXILIARIES
    is_prose = forms[0] in NEVER_NAMES or not pronouns.PERSONAL.keys().isdisjoint(forms)
    return not (is_cut or is_prose) and all(form[0].isalnum() for form in forms)


def ends_in_passive(words: Sequence[str]) -> bool:
    """Tell whether a field is as "Deposit paid", which leaves out its "was"."""
    *before, last = (word.lower() for word in words)
    if not is_inflected_verb(last) or not is_past(last) or last.endswith("ing"):
        return False
    has_verb = any(lemma_of(word, "VERB") in AUXILIARIES for word in before)
    has_verb |= "NOUN" in dictionary_lemmas(last) and any(map(is_inflected_verb, before[1:]))
    return not has_verb and not verbs.is_intransitive(lemma_of(last, "VERB"))


def is_listed(words: Sequence[str]) -> bool:
    """Tell whether words could be one item of a list: a word, a name or a plain noun phrase."""
    if not 0 < len(words) <= _ITEM_WORDS or not words[-1][0].isalnum():
        return False
    rest = words[words[0].lower() in COMMON_DETERMINERS and len(words) > 1 :]
    if all(not word.islower() or word in NAME_JOINERS for word in rest):
        return all(word[0].isalnum() or word in NAME_JOINERS for word in rest)
    if any(word in NEVER_NAMES or word in _INCOMPLETE or not word[0].isalnum() for word in rest):
        return False
    known = dictionary_lemmas(rest[-1])
    is_clause = rest[0].istitle() and is_inflected_verb(rest[-1])
    return len(words) == 1 or (("NOUN" in known or not known) and not is_clause)
