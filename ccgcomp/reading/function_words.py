"""The pass that accounts for every token: it is a content word, or the source of an attribute."""

from ccgcomp.english import auxiliaries, connectives, negation, prepositions, pronouns
from ccgcomp.english.determiners import ARTICLES, BEFORE_PRO_NOUN, GENITIVE_ENDINGS, INDEFINITE
from ccgcomp.english.punctuation import BEFORE_SENTENCE, OPENERS, STOPS
from ccgcomp.parsers.lemmas import part_of_speech
from ccgcomp.reading.graph import Function, Node, Reading
from ccgcomp.reading.symbols import is_label, is_sign
from ccgcomp.syntax.category import DETERMINER, NP, Functor

_FIRST_WORDS = frozenset(phrase.split()[0] for phrase in prepositions.SENSES)
_LONGEST = max(len(phrase.split()) for phrase in prepositions.SENSES)
_FUNCTIONS: dict[str, Function] = {
    **dict.fromkeys(ARTICLES | pronouns.DEMONSTRATIVES, "determiner"),
    **dict.fromkeys(GENITIVE_ENDINGS | pronouns.RELATIVES | {pronouns.EXISTENTIAL}, "role"),
    **dict.fromkeys(connectives.COORDINATORS | connectives.DISCOURSE_WORDS, "link"),
    **dict.fromkeys(auxiliaries.PRIMARY | {auxiliaries.FUTURE}, "tense"),
    **dict.fromkeys(auxiliaries.MODALITIES, "modality"),
    **dict.fromkeys(negation.NEGATORS, "polarity"),
}
_AFTER_NO_ARTICLE = {"", ",", *STOPS, *connectives.JUNCTIONS, *prepositions.GRAMMATICAL}
_REACH = 8  # tokens after a preposition, within which the head of its phrase is sought


def read_function_words(reading: Reading) -> None:
    """Set `function`, `sense` and `owner`. A token of no known function stays a content word."""
    tokens, start = reading.tokens, 0
    while start < len(tokens):
        node = tokens[start]
        if node.quantity:
            start = node.quantity.tokens.stop
        elif length := _read_preposition(reading, node):
            start += length
        else:
            _read_word(reading, node)
            start += 1
        for rest in tokens[node.token + 1 : start]:
            rest.function, rest.owner = "part", node
    for copy in reading.nodes[len(tokens) :]:
        copy.function, copy.sense = tokens[copy.token].function, tokens[copy.token].sense
    nearest = next((node for node in reversed(tokens) if not node.function), None)
    for node in reversed(tokens):
        if not node.function:
            nearest = node
        elif not node.owner:
            node.owner = _owner(reading, node) or nearest


def _read_preposition(reading: Reading, node: Node) -> int:
    """Read a preposition or a subordinator of any length, and return that length."""
    if node.word not in _FIRST_WORDS or is_label(node) or _asks(node):
        return 0
    words, category = reading.words(node.token, node.token + _LONGEST), node.category
    while words and " ".join(words) not in prepositions.SENSES:
        words.pop()
    if not words:
        return 0
    if words == [auxiliaries.INFINITIVE] and category.target.feature == "to":
        node.function = "tense"
        return 1
    takes_phrase = isinstance(category, Functor) and not category.is_modifier
    is_content = part_of_speech(category) or not takes_phrase
    if len(words) == 1 and node.word in prepositions.ALSO_CONTENT and is_content:
        return 0
    node.sense = prepositions.SENSES[" ".join(words)]
    following = reading.tokens[node.token + len(words) - 1].after
    is_mark = following.leaf.is_punctuation and following.word not in OPENERS
    is_last = is_mark or not following.word
    is_stacked = node.word in prepositions.STACKING and node.after.word in prepositions.SENSES
    if (is_last and node.sense != connectives.RESULT) or (len(words) == 1 and is_stacked):
        return len(words)  # it is an adverb
    node.function = "link" if node.sense in connectives.LINK_SENSES else "role"
    if node.sense in (negation.PREPOSITION, negation.SUBSTITUTION):
        node.function = "polarity"
    return len(words)


def _read_word(reading: Reading, node: Node) -> None:
    lemma, before, following = node.lemma, node.before, node.after.word
    function = _FUNCTIONS.get(lemma)
    if is_label(node) or (function and _is_content(node)):
        return
    if node.word in pronouns.DEMONSTRATIVES and node.category.bare is DETERMINER:
        function = "determiner"
    elif (node.word, following) == ("!", "="):
        function = "polarity"
    elif lemma == pronouns.PRO_NOUN and before.word in BEFORE_PRO_NOUN:
        function, node.owner = "part", before
    elif node.word in negation.FOCUSING and before.lemma == negation.PLAIN:
        function = "link"
    elif not (function or any(map(str.isalnum, node.word)) or is_sign(node)):
        function = "punctuation"
    node.function = function
    if function == "polarity" and _continues_denial(reading, node):
        node.function, node.sense = "link", connectives.ALTERNATIVE
    elif function == "polarity":
        node.sense = negation.PLAIN
    elif f"{lemma} {following}" == auxiliaries.NECESSITY:
        node.function, node.sense = "modality", auxiliaries.NECESSARY
    elif function == "modality":
        node.sense = auxiliaries.MODALITIES[lemma]
    elif lemma in connectives.JUNCTIONS:
        node.sense = lemma


def _is_content(node: Node) -> bool:
    """Tell a function word's namesake: "the WHO", "a can", "Theresa May", "had a car"."""
    if node.word in pronouns.DEMONSTRATIVES and not node.category.arguments:
        return bool(node.governors)
    if node.word == INDEFINITE:  # the letter, as in "copy a to b"
        following = node.after
        if following.word in _AFTER_NO_ARTICLE and following.after.word != "-":
            return True
    is_object = node.before.word in (prepositions.DATIVE, prepositions.SOURCE)
    is_place = node.word == pronouns.EXISTENTIAL and node.category.bare is not NP
    is_place |= is_object and node.word in pronouns.PLACES
    if is_place or _asks(node):
        return True
    if node.lemma in auxiliaries.ALSO_MAIN_VERBS:
        return bool(node.predicate) and node.after.word != auxiliaries.INFINITIVE
    if node.lemma in auxiliaries.MODALS:
        is_name = node.is_name and node.spelling != node.word
        return is_name or part_of_speech(node.category) == "NOUN"
    return node.is_name and node.spelling.isupper()


def _asks(node: Node) -> bool:
    """Tell a question word from the relative pronoun or the conjunction that is spelt like it."""
    is_first = node.before.word in BEFORE_SENTENCE and (
        node.word in pronouns.RELATIVES or node.after.lemma in auxiliaries.AUXILIARIES
    )
    is_asking = is_first or node.category.target.feature in ("wq", "qem")
    return is_asking and node.word in pronouns.QUESTION_WORDS


def _continues_denial(reading: Reading, node: Node) -> bool:
    """Tell whether a "nor" or an "and no" only adds an item to "neither A" or to "no A"."""
    is_joined = node.lemma == negation.DETERMINER and node.before.word in connectives.JUNCTIONS
    if node.lemma == negation.CONJUNCTION or is_joined:
        for other in reversed(reading.tokens[max(0, node.token - 4 * _REACH) : node.token - 1]):
            if other.function == "polarity":
                return other.word in negation.QUANTIFIERS
            if other.word in STOPS or part_of_speech(other.category) == "VERB":
                break
    return False


def _owner(reading: Reading, node: Node) -> Node | None:
    """Return the head of the phrase that a preposition opens, or that any other word marks."""
    if node.sense in prepositions.SENSES and not node.conjuncts:
        for head in reading.tokens[node.token + 1 : node.token + _REACH]:
            if not head.function and any(other < node for _, other in head.governors):
                return head
        return None
    heads = (each for host in node.hosts or [node] for each in (*host.heirs, host))
    return next((head for head in heads if not head.function), None)
