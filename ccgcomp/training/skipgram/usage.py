"""A model that reads the tables which were just trained, and a text that it uses them on."""

from collections.abc import Mapping
from pathlib import Path

from ccgcomp.corpus import frames
from ccgcomp.language.loader import readers_of
from ccgcomp.semantics.scheme import OWN_WORD, plan_for
from ccgcomp.syntax.category import ADVERB, Category
from ccgcomp.training.skipgram.objective import Objective

_EXAMPLES: dict[Category, str] = {
    frames.ADJECTIVE: "young children play",
    frames.INTRANSITIVE: "children sleep",
    frames.DITRANSITIVE: "parents give children toys",
    frames.PREPOSITION: "the children of the village play",
    frames.VERB_PREPOSITION: "children play in the park",
    ADVERB: "children play quietly",
    frames.CONTROL: "children want to play",
}


def usage(tables: Mapping[str, Objective], folder: Path) -> tuple[str, str]:
    """Return a model and a text. If no shipped model reads the tables, one is written for them."""
    (name, objective), *_ = tables.items()
    text = _EXAMPLES.get(objective.category, "children play ball")
    if name == objective.table and (readers := readers_of(tables)):
        return readers[0], text
    path = folder / f"{name}.ccg"
    if not path.exists():  # or it may have been edited
        path.write_text(_source(name, objective), encoding="utf-8")
    return str(path), text


def _source(table: str, objective: Objective) -> str:
    """Return a model that applies a table to its inputs, and adds a word's other arguments."""
    category = objective.category
    parts = sorted(plan_for(category).parts, key=lambda part: part.position)
    values = {}
    for role, (position, own, sources) in zip(frames.roles(category), parts, strict=True):
        handed = ", ".join(map(_handed, own.arguments, sources))
        values[role] = f"x{position}({handed})" if handed else f"x{position}"
    inputs = ", ".join(values.pop(role) for role in objective.inputs)
    meaning = " + ".join([f"{table}({inputs})" if inputs else table, *values.values()])
    names = " ".join(f"x{position}" for position in range(len(category.arguments)))
    type_ = " -> ".join("V" * (1 + len(objective.inputs)))
    declarations = (
        f"tensor {table} of {category} : {type_}\nentry {category} = fun {names} -> {meaning}"
    )
    return f"space V = lexicon.dim\natom N, NP, PP, S : V\n\n{declarations}\n"


def _handed(slot: Category, source: int | None) -> str:
    if source is not None and source != OWN_WORD:
        return f"x{source}"
    binders = f"fun {'_ ' * len(slot.arguments)}-> " * bool(slot.arguments)
    return binders + ("neutral" if source is None else "word")
