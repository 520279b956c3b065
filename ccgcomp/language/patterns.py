r"""Category patterns: categories with variables, `|` for either slash, and features left open.

>>> from ccgcomp.syntax.category import parse_category as c
>>> matches(c("X/X"), c("N/N")), matches(c(r"S[pss]\NP"), c(r"S[dcl]\NP"))
(True, False)
"""

from ccgcomp.syntax.category import Atom, Category, Functor


def is_variable(category: Category) -> bool:
    return isinstance(category, Atom) and _is_variable_name(category.name)


def _is_variable_name(name: str) -> bool:
    return name[0].isupper() and name not in ("S", "N") and not name[1:].strip("'")


def matches(pattern: Category, category: Category) -> bool:
    """Tell whether a category is an instance of a pattern; or all its instances, if it is one."""
    bound: dict[str, Category] = {}

    def match(part: Category, other: Category) -> bool:
        if isinstance(part, Functor):
            return (
                isinstance(other, Functor)
                and part.slash in ("|", other.slash)
                and match(part.result, other.result)
                and match(part.argument, other.argument)
            )
        if is_variable(part):
            return bound.setdefault(part.target.name, other) is other
        return part.bare is other.bare and part.target.feature in (None, other.target.feature)

    return match(pattern, category)


def overlap(one: Category, other: Category) -> Category | None:
    """Return the most general pattern that is an instance of both, if there is one."""
    other = other.map_atoms(lambda atom: Atom(atom.name + "'") if is_variable(atom) else atom)
    bound: dict[Category, Category] = {}

    def fill(category: Category) -> Category:
        return category.map_atoms(lambda atom: fill(bound[atom]) if atom in bound else atom)

    def meet(a: Category, b: Category) -> Category | None:
        if a is b:
            return a
        if is_variable(b) and (b not in bound or not is_variable(a)):
            a, b = b, a
        if is_variable(a):
            value = meet(bound[a], b) if a in bound else b
            if value is None or (value is not a and a in _atoms(fill(value))):
                return a if value is not None and fill(value) is a else None
            if value is not a:
                bound[a] = value
            return a
        if isinstance(a, Functor) and isinstance(b, Functor):
            slash = b.slash if a.slash == "|" else a.slash
            result, argument = meet(a.result, b.result), meet(a.argument, b.argument)
            if result and argument and b.slash in ("|", slash):
                return Functor(result, slash, argument)
        elif a.bare is b.bare and not (a.target.feature and b.target.feature):
            return a if a.target.feature else b
        return None

    both = meet(one, other)
    return both and fill(both)


def _atoms(category: Category) -> list[Category]:
    if isinstance(category, Functor):
        return _atoms(category.result) + _atoms(category.argument)
    return [category]
