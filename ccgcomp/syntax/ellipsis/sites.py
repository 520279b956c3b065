"""Auxiliaries that lack their verb phrase, told from those that leave nothing out."""

from enum import Enum, auto
from itertools import takewhile
from typing import NamedTuple

from ccgcomp.english import elision, negation, prepositions, pronouns
from ccgcomp.english.auxiliaries import COPULA, DUMMY, INFINITIVE, MODALS, PERFECT, PROSPECTIVE
from ccgcomp.english.connectives import (
    ADVERSATIVE,
    ALTERNATIVE,
    COMPARATIVE,
    COMPLEMENTISER,
    EQUATIVE,
    JUNCTIONS,
    STANDARDS,
    SUBORDINATORS,
)
from ccgcomp.english.nouns import TIMES
from ccgcomp.english.punctuation import STOPS
from ccgcomp.syntax.category import NP, PP, VP, Category, S
from ccgcomp.syntax.phrases import Leaves

_SUBJECT_LENGTH = 12  # words before an auxiliary, among which its clause is taken to start
_CLAUSE_LENGTH = 40  # words before a tag


class Rest(Enum):
    """What the parser made of a noun phrase that an auxiliary takes besides its subject."""

    ADJUNCT = auto()  # "as it did Friday", "the way we do"
    OBJECT = auto()  # "and Ben will pears"
    GAP = auto()  # "every book that Ben did"


class Site(NamedTuple):
    token: int
    subject: int
    """Which of the auxiliary's arguments is its subject."""
    rest: Rest = Rest.ADJUNCT
    is_inverted: bool = False
    proform: range = range(0)
    """The tokens of the "so" in "do so", or of "the same"."""
    governor: int | None = None
    """The verb that a "to" belongs to, where the parser took the "to" for an adjunct."""
    is_certain: bool = True
    """If not, it is a site only where a fitting antecedent is found."""


def site_at(leaves: Leaves, index: int) -> Site | None:
    """Return the site that the auxiliary at an index is, if it is one."""
    leaf = leaves[index]
    lemma, category = leaf.lemma, leaf.category
    if lemma == INFINITIVE:
        return _stranded_infinitive(leaves, index)
    arguments = category.arguments
    if not arguments or category.target.bare is not S or category.target.feature in (None, "adj"):
        return None
    after = index + 1 + (leaves.lemma(index + 1) in negation.ADVERBS)
    if any(map(_is_verb_phrase, arguments)):
        is_marked = leaves.ends_with_marker(after)
        return Site(index, 1) if is_marked and category.is_verb and len(arguments) == 2 else None
    if _is_inverted(leaves, index, after):
        return Site(index, 0, is_inverted=True, is_certain=leaves.lemma(index - 1) != EQUATIVE)
    has_infinitive = leaves.lemma(after) == INFINITIVE and leaves.ends_clause(after + 1)
    if has_infinitive or not category.is_verb or _has_later_verb(leaves, after):
        return None
    if lemma == COPULA:
        if not _lacks_predicate(leaves, index, after):
            return None
        return Site(index, len(arguments) - 1, is_certain=leaves.lemma(after) in elision.MARKERS)
    site = Site(index, len(arguments) - 1)
    length = elision.proform_length(leaves.lemma(index + 1), *leaves.pair(index + 2))
    if lemma == DUMMY and length and not (length > 1 and leaves[index + 2].category.arguments):
        return site._replace(proform=range(index + 1, index + 1 + length))
    if lemma == PERFECT and category.target.feature == "ng":
        return None
    if lemma == DUMMY and after == index + 1 and _is_main_do(leaves, index):
        return None
    if len(arguments) == 1 or lemma in MODALS or (lemma == DUMMY and after > index + 1):
        return site._replace(rest=_rest(leaves, index, after))
    return _transitive(leaves, site, after)


def question_tag(leaves: Leaves, index: int) -> range:
    """Return the tokens of a tag that starts at an auxiliary, as in "You paid, didn't you?".

    A tag or its clause is negative, and that is a main clause, unlike "If he won't, will you?".
    """
    if not index or leaves[index - 1].word != ",":
        return range(0)
    end = next((i for i in (index + 2, index + 3) if leaves.lemma(i) == "?"), index)
    tag = [leaf.lemma for leaf in leaves[index + 1 : end]]
    before = (leaf.lemma for leaf in reversed(leaves[max(0, index - _CLAUSE_LENGTH) : index]))
    clause = list(takewhile(lambda lemma: lemma not in STOPS, before))
    others = [lemma for lemma in tag if lemma not in negation.ADVERBS]
    is_tag = len(others) == 1 and others[0] in pronouns.SUBJECTS and clause[-1] not in SUBORDINATORS
    return (
        range(index, end) if is_tag and not negation.ADVERBS.isdisjoint(tag + clause) else range(0)
    )


def opener_of(leaves: Leaves, index: int) -> tuple[str, int]:
    """Return the word that opens an auxiliary's clause, such as "than", and its position."""
    for position in range(index - 1, max(index - _SUBJECT_LENGTH, 0) - 1, -1):
        leaf = leaves[position]
        if leaf.lemma == COMPARATIVE and leaves.lemma(position + 1)[:1].isdigit():
            continue
        if leaf.lemma in elision.CLAUSE_OPENERS and (
            leaf.lemma != COMPLEMENTISER or position < index - 1
        ):
            return leaf.lemma, position
        if leaf.category.target.feature == "dcl" and leaf.lemma not in MODALS | {PERFECT, COPULA}:
            break
        if leaf.is_punctuation and leaf.word != "-":
            break
    return "", index


def _has_later_verb(leaves: Leaves, after: int) -> bool:
    """Tell whether an auxiliary's verb is only put off: "can and must go", "does, he says, go"."""
    if leaves.lemma(after) in JUNCTIONS:
        return leaves.lemma(after + 1) in MODALS and not leaves.ends_clause(after + 2)
    if leaves.lemma(after) != ",":
        return False
    commas = (i for i in range(after + 2, min(after + 7, len(leaves) - 1)) if leaves[i].word == ",")
    return any(leaves[i + 1].category.target.feature in ("b", "pt") for i in commas)


def _is_verb_phrase(category: Category) -> bool:
    return category.bare is VP or category.bare is S


def _stranded_infinitive(leaves: Leaves, index: int) -> Site | None:
    category = leaves[index].category
    if category.bare is not VP and not category.is_modifier:
        return None
    is_certain = category.target.feature == "to"
    verb = index - 1 - (leaves.lemma(index - 1) in pronouns.ACCUSATIVE | pronouns.CASELESS)
    if leaves.lemma(verb) in elision.BEFORE_INFINITIVE and leaves[verb].category.is_verb:
        has_slot = any(map(_is_verb_phrase, leaves[verb].category.arguments))
        if not has_slot:
            return Site(index, 0, governor=verb, is_certain=is_certain)
    before = [leaf.lemma for leaf in leaves[max(0, index - 2) : index]]
    is_licensed = (
        not elision.BEFORE_INFINITIVE.isdisjoint(before) or leaves[index - 1].word == PROSPECTIVE
    )
    if category.bare is VP and (is_certain or is_licensed):
        return Site(index, 0, is_certain=is_certain)
    return None


def _is_inverted(leaves: Leaves, index: int, after: int) -> bool:
    """Tell whether an auxiliary is placed as in "so did Ben", or in a tag: "didn't he?"."""
    category, before = leaves[index].category, leaves.lemma(index - 1)
    if not category.looks_right or leaves.ends_clause(after):
        return False
    if category.arguments[0].bare is not NP or len(category.arguments) > 2:
        return False
    if before in elision.INVERTERS:
        is_idiom = any(leaf.lemma in elision.USUAL for leaf in leaves[after + 1 : after + 3])
        return not is_idiom and (len(category.arguments) == 1 or category.is_verb)
    if before not in (",", ALTERNATIVE, ".") or leaves.lemma(after) not in pronouns.SUBJECTS:
        return False
    return leaves.lemma(after + 1 + (leaves.lemma(after + 1) == negation.PLAIN)) == "?"


def _lacks_predicate(leaves: Leaves, index: int, after: int) -> bool:
    """Tell whether "be" is as in "Ben is too", and not "here it is" or "where he was"."""
    category = leaves[index].category
    if category.bare is not VP:
        return category.arguments[0] is PP and (
            leaves.lemma(after) == prepositions.AGENT or opener_of(leaves, index)[0] == COMPARATIVE
        )
    opener, position = opener_of(leaves, index)
    before = {leaves.lemma(index - offset) for offset in (1, 2, 3)}
    if opener in elision.ASKING_AFTER_BE or elision.PRESENTATIVE in before:
        return False
    if leaves.lemma(index - 1) in elision.BEFORE_WHOLE_BE or leaves.lemma(after) == ":":
        return False
    if category.target.feature == "ng":
        return False
    if opener == EQUATIVE and position == index - 2 and leaves.lemma(index - 1) == pronouns.NEUTER:
        return False
    is_marked = leaves.ends_with_marker(after) or leaves.pair(after) == elision.ADDITIVE_PAIR
    return is_marked or opener == COMPARATIVE or leaves.ends_clause(after)


def _is_main_do(leaves: Leaves, index: int) -> bool:
    opener, _ = opener_of(leaves, index)
    if opener in elision.ASKING_AFTER_DO:
        return True
    for following in leaves[index + 1 : index + 3]:
        if following.lemma in elision.AFTER_MAIN_DO and leaves.lemma(index + 1) != EQUATIVE:
            return opener != COMPARATIVE and (opener, following.lemma) != (
                EQUATIVE,
                prepositions.COMITATIVE,
            )
        if not following.category.is_modifier or following.is_punctuation:
            break
    form = leaves[index].category.target.feature
    if form == "pss" or (form != "dcl" and leaves.lemma(index - 1) == INFINITIVE):
        return True
    return form != "dcl" and opener not in STANDARDS


def _rest(leaves: Leaves, index: int, after: int) -> Rest:
    if [each.bare for each in leaves[index].category.arguments] != [NP, NP]:
        return Rest.ADJUNCT
    if opener_of(leaves, index)[0] == elision.MANNER or any(
        w.lemma in TIMES for w in leaves[after : after + 2]
    ):
        return Rest.ADJUNCT
    starts_noun = not leaves.ends_clause(after) and leaves[after].category.target.bare is not S
    return Rest.OBJECT if starts_noun else Rest.GAP


def _transitive(leaves: Leaves, site: Site, after: int) -> Site | None:
    """Return the site that "do" or "have" may be, though the parser gave it an object."""
    leaf = leaves[site.token]
    if [each.bare for each in leaf.category.arguments] != [NP, NP]:
        return None
    rest, (opener, position) = _rest(leaves, site.token, after), opener_of(leaves, site.token)
    site = site._replace(rest=rest, is_certain=False)
    if rest is Rest.ADJUNCT:
        is_time = leaves.ends_clause(after + 1) or leaves.ends_clause(after + 2)
        is_bare = leaves.lemma(after) not in elision.OBJECT_OPENERS
        return (
            site
            if opener == elision.MANNER or (opener in STANDARDS and is_time and is_bare)
            else None
        )
    if leaf.lemma != DUMMY:
        return site if after > site.token + 1 else None
    before = {each.lemma for each in leaves[max(0, position - 4) : position]}
    if rest is Rest.OBJECT:
        is_name = leaves[after].word[:1].isupper() and leaves.ends_clause(after + 1)
        is_compared = opener == COMPARATIVE or (opener == EQUATIVE and EQUATIVE in before)
        return site if is_compared or (is_name and ADVERSATIVE in before) else None
    is_comment = opener == pronouns.CLAUSAL_RELATIVE and leaves.lemma(position - 1) == ","
    is_quantified = (before | {opener}) & elision.RELATIVE_QUANTIFIERS and not elision.names_deed(
        before
    )
    return site if opener in STANDARDS or is_comment or is_quantified else None
