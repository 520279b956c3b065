"""What a map takes and what it predicts: a row of the paper's Table 1, for any category."""

import re
from dataclasses import dataclass

from ccgcomp.corpus import frames
from ccgcomp.errors import CcgcompError, suggestion
from ccgcomp.syntax.category import Category

WORD_CONTEXTS = ("sentence", "window")
CLAUSE = "clause"  # as a context: the word and its arguments, which counts can give

_SHORT = {"s": "subject", "subj": "subject", "o": "object", "obj": "object", "sent": "sentence"}
_VERB_TABLES = {
    "object|subject": "from_subject",
    "subject|object": "from_object",
    "sentence|object,subject": "cube",
    "clause|object,subject": "cube",
    "sentence|subject": "sentence_from_subject",
    "sentence|object": "sentence_from_object",
    "object,subject": "verb_by_arguments",
}


@dataclass(frozen=True)
class Objective:
    category: Category
    contexts: tuple[str, ...]
    """Roles; or "sentence" or "window", for the words around; or "clause"."""
    inputs: tuple[str, ...]
    """Roles, in the order that the category takes them."""

    def __str__(self) -> str:
        return "|".join(",".join(part) for part in (self.contexts, self.inputs) if part)

    @property
    def predicts_words(self) -> bool:
        return self.contexts[0] in WORD_CONTEXTS

    @property
    def predicts_arguments(self) -> bool:
        return not self.predicts_words and self.contexts != (CLAUSE,)

    def columns(self, roles: tuple[str, ...]) -> list[int]:
        """Return the column of each role in a frame."""
        return [1 + frames.roles(self.category).index(role) for role in roles]

    @property
    def table(self) -> str:
        if self.category is frames.TRANSITIVE and str(self) in _VERB_TABLES:
            return _VERB_TABLES[str(self)]
        names = (name for name, category in frames.NAMED.items() if category is self.category)
        spelt = str(self.category).replace("/", " over ").replace("\\", " under ")
        word = next(names, "").replace("-", "_") or "_".join(re.findall(r"\w+", spelt.lower()))
        if self.category is not frames.TRANSITIVE and self == usual(self.category)[0]:
            return word
        sources = ["from", *self.inputs] if self.inputs else []
        return "_".join([word, "by", *self.contexts, *sources])


def usual(category: Category) -> list[Objective]:
    """Return a verb's two argument maps, or any other word's one map of all its arguments."""
    if category is frames.TRANSITIVE:
        return [objective(category, "object|subject"), objective(category, "subject|object")]
    return [Objective(category, ("window",), frames.roles(category))]


def objective(category: Category, text: str) -> Objective:
    """Parse `CONTEXT|INPUTS`, where each side is a list of roles."""
    roles = frames.roles(category)
    sides = [
        [_SHORT.get(name, name) for name in re.findall(r"[^\s,]+", side.lower())]
        for side in text.partition("|")[::2]
    ]
    for side, known in zip(sides, ([*roles, *WORD_CONTEXTS, CLAUSE], roles), strict=True):
        for name in side:
            if name not in known:
                hint = suggestion(name, known) or f": use {', '.join(known)}"
                raise CcgcompError(f"--predict {text!r}: {category} has no {name!r} there{hint}")
    contexts, inputs = map(set, sides)
    if not contexts or contexts & inputs or (len(contexts) > 1 and contexts - set(roles)):
        raise CcgcompError(
            f"--predict {text!r}: before the bar put sentence, window, clause or roles not after it"
        )
    return Objective(
        category,
        tuple(name for name in (*roles, *WORD_CONTEXTS, CLAUSE) if name in contexts),
        tuple(name for name in roles if name in inputs),
    )
