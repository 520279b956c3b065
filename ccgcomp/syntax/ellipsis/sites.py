"""Auxiliaries that lack their verb phrase, told from those that leave nothing out."""

from enum import Enum, auto
from itertools import takewhile
from typing import NamedTuple

from ccgcomp.syntax.category import NP, PP, VP, Category, S
from ccgcomp.syntax.ellipsis.predicates import (
    INDEFINITES,
    INVERTERS,
    MARKERS,
    OBJECT_PRONOUNS,
    QUESTION_WORDS,
    SUBJECT_PRONOUNS,
    TIMES,
)
from ccgcomp.syntax.english import MODALS, NEGATIONS, SUBORDINATORS
from ccgcomp.syntax.phrases import Leaves

_SUBJECT_LENGTH = 12  # words before an auxiliary, among which its clause is taken to start
_CLAUSE_LENGTH = 40  # words before a tag
_CLAUSE_OPENERS = QUESTION_WORDS | {"as", "than", "way", "that", "whatever", "like"}
# After these, "do" is a verb of its own: "did well", "do without", "nothing to do with it".
_AFTER_MAIN_DO = frozenset(
    "well better best worse worst badly poorly fine ok okay right wrong good great with without"  # noqa: SIM905
    " away up differently otherwise".split()
)
_USUAL = frozenset(["case", "custom", "rule", "norm"])  # "as is often the case"
_AFTER_DEGREE = frozenset(["well", "badly", "poorly", "much", "many", "far", "little", "that"])
_BEFORE_INFINITIVE = frozenset(
    "want need have ought like love try wish mean intend plan hope able refuse decide choose"  # noqa: SIM905
    " promise expect suppose allow ask tell afford willing fail not".split()
)
_RELATIVE_QUANTIFIERS = INDEFINITES | {"every", "each", "all", "any", "same", "no", "who", "whom"}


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
    if lemma == "to":
        return _stranded_infinitive(leaves, index)
    arguments = category.arguments
    if not arguments or category.target.bare is not S or category.target.feature in (None, "adj"):
        return None
    after = index + 1 + (leaves.lemma(index + 1) in NEGATIONS)
    if any(map(_is_verb_phrase, arguments)):
        is_marked = leaves.lemma(after) in MARKERS and leaves.ends_clause(after + 1)
        return Site(index, 1) if is_marked and category.is_verb and len(arguments) == 2 else None
    if _is_inverted(leaves, index, after):
        return Site(index, 0, is_inverted=True, is_certain=leaves.lemma(index - 1) != "as")
    has_infinitive = leaves.lemma(after) == "to" and leaves.ends_clause(after + 1)
    if has_infinitive or not category.is_verb or _has_later_verb(leaves, after):
        return None
    if lemma == "be":
        if not _lacks_predicate(leaves, index, after):
            return None
        return Site(index, len(arguments) - 1, is_certain=leaves.lemma(after) in MARKERS)
    site = Site(index, len(arguments) - 1)
    if lemma == "do" and (proform := _proform(leaves, index)):
        return site._replace(proform=proform)
    if lemma == "have" and category.target.feature == "ng":
        return None
    if lemma == "do" and after == index + 1 and _is_main_do(leaves, index):
        return None
    if len(arguments) == 1 or lemma in MODALS or (lemma == "do" and after > index + 1):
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
    clause = list(takewhile(lambda lemma: lemma not in (".", "?", "!"), before))
    others = [lemma for lemma in tag if lemma not in NEGATIONS]
    is_tag = len(others) == 1 and others[0] in SUBJECT_PRONOUNS and clause[-1] not in SUBORDINATORS
    return range(index, end) if is_tag and not NEGATIONS.isdisjoint(tag + clause) else range(0)


def opener_of(leaves: Leaves, index: int) -> tuple[str, int]:
    """Return the word that opens an auxiliary's clause, such as "than", and its position."""
    for position in range(index - 1, max(index - _SUBJECT_LENGTH, 0) - 1, -1):
        leaf = leaves[position]
        if leaf.lemma == "than" and leaves.lemma(position + 1)[:1].isdigit():
            continue
        if leaf.lemma in _CLAUSE_OPENERS and (leaf.lemma != "that" or position < index - 1):
            return leaf.lemma, position
        if leaf.category.target.feature == "dcl" and leaf.lemma not in MODALS | {"have", "be"}:
            break
        if leaf.is_punctuation and leaf.word != "-":
            break
    return "", index


def _has_later_verb(leaves: Leaves, after: int) -> bool:
    """Tell whether an auxiliary's verb is only put off: "can and must go", "does, he says, go"."""
    if leaves.lemma(after) in ("and", "or"):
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
    verb = index - 1 - (leaves.lemma(index - 1) in OBJECT_PRONOUNS | {"you"})
    if leaves.lemma(verb) in _BEFORE_INFINITIVE and leaves[verb].category.is_verb:
        has_slot = any(map(_is_verb_phrase, leaves[verb].category.arguments))
        if not has_slot:
            return Site(index, 0, governor=verb, is_certain=is_certain)
    before = [leaf.lemma for leaf in leaves[max(0, index - 2) : index]]
    is_licensed = not _BEFORE_INFINITIVE.isdisjoint(before) or leaves[index - 1].word == "going"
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
    if before in INVERTERS:
        is_idiom = any(leaf.lemma in _USUAL for leaf in leaves[after + 1 : after + 3])
        return not is_idiom and (len(category.arguments) == 1 or category.is_verb)
    if before not in (",", "or", ".") or leaves.lemma(after) not in SUBJECT_PRONOUNS:
        return False
    return leaves.lemma(after + 1 + (leaves.lemma(after + 1) == "not")) == "?"


def _proform(leaves: Leaves, index: int) -> range:
    first, second, third = (leaves.lemma(index + offset) for offset in (1, 2, 3))
    if first == "likewise" or (first == "so" and second not in _AFTER_DEGREE):
        return range(index + 1, index + 2)
    if (first, second) == ("the", "same") and not leaves[index + 2].category.arguments:
        return range(index + 1, index + 3) if third != "as" else range(0)
    return range(0)


def _lacks_predicate(leaves: Leaves, index: int, after: int) -> bool:
    """Tell whether "be" is as in "Ben is too", and not "here it is" or "where he was"."""
    category = leaves[index].category
    if category.bare is not VP:
        return category.arguments[0] is PP and (
            leaves.lemma(after) == "by" or opener_of(leaves, index)[0] == "than"
        )
    opener, position = opener_of(leaves, index)
    before = {leaves.lemma(index - offset) for offset in (1, 2, 3)}
    if opener in QUESTION_WORDS - {"when"} or opener in ("whatever", "way") or before & {"here"}:
        return False
    if leaves.lemma(index - 1) in ("that", "need", "as") or leaves.lemma(after) == ":":
        return False
    if category.target.feature == "ng":
        return False
    if opener == "as" and position == index - 2 and leaves.lemma(index - 1) == "it":
        return False
    is_marked = leaves.lemma(after) in MARKERS and leaves.ends_clause(after + 1)
    is_as_well = (leaves.lemma(after), leaves.lemma(after + 1)) == ("as", "well")
    return is_marked or is_as_well or opener == "than" or leaves.ends_clause(after)


def _is_main_do(leaves: Leaves, index: int) -> bool:
    opener, _ = opener_of(leaves, index)
    if opener in ("what", "whatever", "how"):
        return True
    for following in leaves[index + 1 : index + 3]:
        if following.lemma in _AFTER_MAIN_DO and leaves.lemma(index + 1) != "as":
            return opener != "than" and (opener, following.lemma) != ("as", "with")
        if not following.category.is_modifier or following.is_punctuation:
            break
    form = leaves[index].category.target.feature
    if form == "pss" or (form != "dcl" and leaves.lemma(index - 1) == "to"):
        return True
    return form != "dcl" and opener not in ("as", "than")


def _rest(leaves: Leaves, index: int, after: int) -> Rest:
    if [each.bare for each in leaves[index].category.arguments] != [NP, NP]:
        return Rest.ADJUNCT
    if opener_of(leaves, index)[0] == "way" or any(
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
        is_bare = leaves.lemma(after) not in ("the", "no", "more", "little")
        return (
            site if opener == "way" or (opener in ("as", "than") and is_time and is_bare) else None
        )
    if leaf.lemma != "do":
        return site if after > site.token + 1 else None
    before = {each.lemma for each in leaves[max(0, position - 4) : position]}
    if rest is Rest.OBJECT:
        is_name = leaves[after].word[:1].isupper() and leaves.ends_clause(after + 1)
        is_compared = opener == "than" or (opener == "as" and "as" in before)
        return site if is_compared or (is_name and "but" in before) else None
    is_comment = opener == "which" and leaves.lemma(position - 1) == ","
    is_quantified = bool((before | {opener}) & _RELATIVE_QUANTIFIERS)
    is_deed = any(lemma.endswith("thing") or lemma in ("work", "job") for lemma in before)
    is_deed |= "all" in before and "the" not in before
    return (
        site if opener in ("as", "than") or is_comment or (is_quantified and not is_deed) else None
    )
