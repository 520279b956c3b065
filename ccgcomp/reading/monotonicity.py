"""The pass that says in which direction each token may be changed without making its text false.

An operator such as "no" or "if" covers some phrases of the derivation, and has a direction in each.
A token's direction is the product of those that cover it (van Benthem 1986; Hu and Moss 2018).
"""

from collections.abc import Iterable, Iterator

from ccgcomp.english import monotonicity, negation
from ccgcomp.english.auxiliaries import COPULA, PERFECT
from ccgcomp.english.connectives import OUTSIDE_SCOPE
from ccgcomp.english.determiners import DEFINITE
from ccgcomp.english.monotonicity import DOWN, NONE, UP
from ccgcomp.english.prepositions import GENITIVE
from ccgcomp.english.pronouns import EXISTENTIAL
from ccgcomp.reading.extents import extent, modifies
from ccgcomp.reading.graph import Arc, Node, Reading
from ccgcomp.reading.knowledge import word_classes
from ccgcomp.reading.nominals import is_denied_quantifier

Cover = tuple[Iterable[int], int]
"""Some tokens, and an operator's direction in them."""

NAMES = {UP: "up", DOWN: "down", NONE: "none"}


def read_monotonicity(reading: Reading) -> None:
    """Set each node's `monotonicity`."""
    for node in reading.tokens:
        for tokens, direction in _covers(reading, node):
            _mark(reading, tokens, direction)
    for node in reading.tokens:  # what these two kinds of phrase mean depends on the others
        if node.monotonicity == UP and node.word in monotonicity.FREE_CHOICE:
            _mark(reading, _restrictor(reading, node, _noun_of(node)), DOWN)
        elif node.monotonicity == UP and _is_generic(reading, node):
            _mark(reading, extent(reading, node), NONE)
    for copy in reading.nodes[len(reading.tokens) :]:
        copy.monotonicity = NONE


def _mark(reading: Reading, tokens: Iterable[int], direction: int) -> None:
    for token in set(tokens) if direction != UP else ():
        reading.tokens[token].monotonicity *= direction


def _covers(reading: Reading, node: Node) -> Iterator[Cover]:
    """Yield what a token covers, if it is an operator."""
    word, noun = node.lemma, _noun_of(node)
    is_counting = node.quantity and node.quantity.tokens.start == node.token
    if node.quantity and is_counting and node.quantity.value.amount is not None:
        last = reading.tokens[node.quantity.tokens[-1]]
        is_exact = node.before.word in monotonicity.EXACT or word in monotonicity.EXACT
        own = monotonicity.BOUNDS.get(node.quantity.value.bound or "", (UP, UP))
        is_share = 0 < node.quantity.value.amount < 1 and not node.quantity.value.unit
        inside, outside = (NONE, NONE) if is_exact else (NONE, own[1]) if is_share else own
        yield _restrictor(reading, last, _noun_of(last)), inside
        yield _scope(reading, _noun_of(last)) if outside != UP else (), outside
    elif node.quantity:
        return
    elif is_denied_quantifier(node):
        noun = _noun_of(node.after)
        yield [node.after.token, *_restrictor(reading, node.after, noun)], DOWN
        yield _scope(reading, noun), DOWN
    elif word in monotonicity.ADVERBS and (verbs := _negated_verbs(reading, node)):
        yield [t for verb in verbs for t in _verb_phrase(reading, verb) if t != node.token], DOWN
    elif word == negation.PLAIN and node.owner and node.owner.denial is node:
        yield [t for t in extent(reading, node.owner) if t > node.token], DOWN
    elif word in monotonicity.DETERMINERS and _is_determiner(node, noun):
        inside, outside = monotonicity.DETERMINERS[word]
        yield _restrictor(reading, node, noun), inside
        yield _scope(reading, noun), outside
    elif word in monotonicity.FOCUSING and word in monotonicity.DETERMINERS:  # "only", as an adverb
        yield [token for host in node.hosts for token in extent(reading, host)], NONE
    elif node.function and (
        node.sense in monotonicity.PREPOSITIONS or word in monotonicity.HABITUAL
    ):
        yield _after_preposition(reading, node)
    elif _is_superlative(node):
        yield [token for host in node.hosts for token in extent(reading, host)], NONE
    elif word == monotonicity.EXCESS and node.after.form:
        yield range(node.after.token + 1, extent(reading, node.after).stop), DOWN
    elif node.predicate and word in word_classes().downward | word_classes().opaque:
        arcs = [arc for arc in node.dependants if arc.role != "subject"]
        inner = [arc.node for arc in arcs if node.kind == "adjective" or _is_content_of(arc)]
        tokens = [token for each in inner for token in extent(reading, each, node.token)]
        yield tokens, DOWN if word in word_classes().downward else NONE
    if node.predicate and word in word_classes().measuring:
        amounts = (noun for noun in node.fillers("subject") if _is_aggregate(noun))
        yield [token for noun in amounts for token in extent(reading, noun, node.token)], NONE
    if "question" in node.modality:
        yield extent(reading, node.verb), NONE


def _is_content_of(arc: Arc) -> bool:
    """Tell a clause or a kind of thing from a circumstance, and from a definite thing."""
    is_definite = arc.node.is_name or any(node.word == DEFINITE for node in arc.node.markers)
    is_clause = bool(arc.node.form) and arc.role != "modifier"
    return is_clause or (arc.role == "object" and not is_definite)


def _is_aggregate(noun: Node) -> bool:
    """Tell "sales" or "the number of crimes", which fall as a whole, from "a boy"."""
    has_article = any(node.function == "determiner" for node in noun.markers)
    return not (has_article or noun.value) or any(role == GENITIVE for role, _ in noun.modifiers)


def _noun_of(node: Node) -> Node:
    """Return the noun that a determiner belongs to. A pronoun is its own."""
    return next((host for host in node.hosts if not host.form), node)


def _is_determiner(node: Node, noun: Node) -> bool:
    """Tell "most dogs" from "the most famous dog", and "few" from "a few"."""
    is_other = node.before.word == DEFINITE or noun.quantifier == f"{node.before.word} {node.word}"
    is_other = is_other and not is_denied_quantifier(node.before)
    return not is_other and (noun is not node or not node.hosts) and not node.after.quantity


def _restrictor(reading: Reading, determiner: Node, noun: Node) -> range:
    nouns = [noun, *(host for host in determiner.hosts if not host.form)]
    stops = [extent(reading, each).stop for each in nouns]
    if determiner.category.looks_right and (
        phrase := reading.phrases.words[determiner.token].parent
    ):
        stops.append(phrase.start + phrase.size)
    return range(determiner.token + 1, max(stops))


def _scope(reading: Reading, noun: Node, depth: int = 3) -> set[int]:
    """Return the verbs of which a phrase is an argument, with what follows it in their clauses."""
    own, tokens = extent(reading, noun), set[int]()
    for role, head in noun.governors:
        if head.form and not modifies(reading, head, noun):
            if head.lemma != COPULA or head.before.word != EXISTENTIAL:
                tokens.update(
                    t for t in _verb_phrase(reading, head) if t >= own.stop or t == head.token
                )
        elif not head.form and role == "possessor" and depth:
            tokens.update(
                range(own.stop, extent(reading, head).stop), _scope(reading, head, depth - 1)
            )
        elif not head.form and head.about is noun and depth:
            tokens |= _scope(reading, head, depth - 1)
    return tokens


def _negated_verbs(reading: Reading, cue: Node) -> list[Node]:
    """Return the verbs that an adverb denies or restricts."""
    near = reading.tokens[max(0, cue.token - 3) : cue.token + 12]
    denied = [node.verb for node in near if node.predicate and node.denial is cue]
    return denied or ([] if cue.function == "polarity" else [h for h in cue.hosts if h.form])


def _verb_phrase(reading: Reading, verb: Node) -> list[int]:
    """Return a verb and the rest of its clause, less those that only give its cause or time."""
    links = (other for event in verb.events for kind, other in event.links if kind in OUTSIDE_SCOPE)
    outside = {token for other in links for token in extent(reading, other.verb, verb.token)}
    adverbs = [n.token for role, n in verb.dependants if role == "modifier" and n.after is verb]
    clause = range(verb.token, extent(reading, verb).stop)
    return [token for token in (*adverbs, *clause) if token not in outside]


def _after_preposition(reading: Reading, node: Node) -> Cover:
    """Return the phrase that a preposition or a conjunction opens, and its direction there."""
    own = next((p for p in reading.phrases.words[node.token].ancestors() if p.size > 1), None)
    while own and own.parent and reading.tokens[own.start + own.size - 1].function == "part":
        own = own.parent
    tokens = range(node.token + 1, own.start + own.size if own else 0)
    if node.sense in monotonicity.PREPOSITIONS:
        return tokens, monotonicity.PREPOSITIONS[node.sense]
    is_habit = any(reading.tokens[token].tense == "present" for token in tokens)
    return tokens, DOWN if is_habit else UP


def _is_superlative(node: Node) -> bool:
    is_inflected = node.word.endswith("est") and node.word != node.lemma
    return is_inflected or (node.word in monotonicity.SUPERLATIVES and node.before.word == DEFINITE)


def _is_generic(reading: Reading, noun: Node) -> bool:
    """Tell whether a bare plural is the subject of a rule, as in "small dogs are allowed"."""
    if not noun.is_plural or noun.quantifier or noun.value or noun.hosts:
        return False
    if reading.tokens[extent(reading, noun).start].function == "determiner":
        return False
    return any(
        event.tense in ("present", "future")
        and verb.form != "ng"
        and noun < verb
        and all(node.lemma != PERFECT for node in verb.markers)
        and not any(node.form == "ng" or node.sense for _, node in verb.dependants)
        and (verb.lemma != COPULA or verb.heirs)
        for _, verb in noun.governors
        for event in verb.events
        if not modifies(reading, verb, noun)
    )
