"""The pass that finds proper names, such as "Calder Energy", "Bank of England" and "Flight 17"."""

from ccgcomp.english.casing import recased
from ccgcomp.english.determiners import INDEFINITE, NAME_JOINERS, NEVER_NAMES
from ccgcomp.english.lemmas import dictionary_lemmas
from ccgcomp.english.prepositions import GENITIVE
from ccgcomp.english.pronouns import SPEAKER
from ccgcomp.english.punctuation import BEFORE_SENTENCE, STOPS
from ccgcomp.parsers.lemmas import part_of_speech
from ccgcomp.reading.extents import extent
from ccgcomp.reading.graph import Node, Reading
from ccgcomp.reading.knowledge import knowledge
from ccgcomp.syntax.category import NP, N

_LONGEST = 12  # words on either side of a name's head


def read_names(reading: Reading) -> None:
    """Set each node's `spelling`, `is_name` and `name`, by the capitals that the text has."""
    tokens, is_shouted = reading.tokens, reading.text.isupper()
    spellings = _usual_spellings(tokens)
    inner = {
        node.word
        for node, spelling in zip(tokens, spellings, strict=True)
        if spelling.istitle() and node.before.word not in BEFORE_SENTENCE
    }
    for node in reversed(tokens):
        node.spelling = spellings[node.token]
        if node.spelling[:2] != node.word[:2] and not node.quantity:
            node.is_name = _is_name(node, inner)
        elif node.leaf.word.isupper() and not (is_shouted or node.quantity):  # as "PRISM" is
            node.is_name = node.category.target.bare in (N, NP) and len(node.word) > 1
    for node in reading.nodes:
        own = tokens[node.token]
        node.spelling, node.is_name = own.spelling, own.is_name
        if _may_join(own):
            node.name = _whole_name(reading, own)


def _usual_spellings(tokens: list[Node]) -> list[str]:
    """Return the words less the capitals of emphasis or of a headline. A name keeps its own."""
    ends = [node.token + 1 for node in tokens[:-1] if node.word in STOPS]
    spellings = []
    for start, end in zip([0, *ends], [*ends, len(tokens)], strict=True):
        words = [node.leaf.word for node in tokens[start:end]]
        usual = recased(words)
        if usual is not words and all(_part(node) != "VERB" for node in tokens[start:end]):
            usual = [new if old.isupper() else old for old, new in zip(words, usual, strict=True)]
        spellings += usual
    return spellings


def _is_name(node: Node, inner_capitals: set[str]) -> bool:
    """Judge a word with a capital, which at the start of a sentence says nothing."""
    word = node.word
    if len(word) == 1:
        is_noun = _part(node) == "NOUN" and not node.category.arguments
        is_label = node.before.word.isalpha() and _part(node.before) in ("NOUN", "ADJ")
        return word != SPEAKER and (word != INDEFINITE or is_noun or is_label)
    if node.spelling.isupper():
        return True
    if word in NEVER_NAMES:
        return False
    if node.before.word not in BEFORE_SENTENCE:
        return True
    following = node.after.after if node.after.word in NAME_JOINERS else node.after
    is_common = bool(dictionary_lemmas(word)) and word not in knowledge().capitalised
    is_likely = not is_common or not node.spelling.istitle() or word in inner_capitals
    return node.category.target.bare in (N, NP) and (is_likely or _may_join(following))


def _may_join(node: Node) -> bool:
    return node.is_name and node.category.target.bare in (N, NP)


def _whole_name(reading: Reading, head: Node) -> range:
    """Return the run of capitalised words around a token, within its phrase."""
    phrase = extent(reading, head)
    for host in head.hosts:
        if head < host and not host.is_copy:  # each word of "Calder Energy shares" modifies it
            phrase = range(extent(reading, host).start, host.token)
    first, last = _end(head, phrase, "before"), _end(head, phrase, "after")
    has_number = last.after.token in phrase and last.after.word.isdigit()
    return range(first.token, last.token + 1 + has_number)


def _end(head: Node, phrase: range, side: str) -> Node:
    end = head
    while (step := getattr(end, side)).token in phrase and abs(end.token - head.token) < _LONGEST:
        beyond = getattr(step, side) if step.word in NAME_JOINERS else step
        if beyond.token not in phrase or not _may_join(beyond):
            break
        if step.word == GENITIVE and not dictionary_lemmas(min(end, beyond).word):
            break  # as in "Okafor of Norvex"
        end = beyond
    return end


def _part(node: Node) -> str:
    return part_of_speech(node.category)
