"""The spellings of units and currencies: CLDR's names, through Babel, with Pint's factors."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import date
from typing import Any

from ccgcomp.english.lemmas import dictionary_lemmas

Unit = tuple[str, float, float]
"""A base unit, a factor and an offset."""

_BASES = {
    "area": "square meter",
    "digital": "byte",
    "duration": "second",
    "energy": "joule",
    "frequency": "hertz",
    "length": "meter",
    "mass": "kilogram",
    "power": "watt",
    "pressure": "pascal",
    "speed": "meter per second",
    "temperature": "kelvin",
    "volume": "liter",
}
# After a number, these are more often something else.
_AMBIGUOUS = re.compile(
    r"(atmosphere|bar|bit|chain|drop|fur|gold|grain|knot|point|real|rod|slug|stone)s?"
    r"|in|pc|pm|pp|pt|rd|st|CD|per .*|/.*|.*\*.*|[^\WghlLmsW]"
)
_CURRENT_ON = date(2025, 1, 1)


def unit_spellings() -> dict[str, Unit]:
    """Return what each spelling of a unit or a currency stands for."""
    import pint
    from babel import Locale

    registry: Any = pint.UnitRegistry()
    units: dict[str, Unit] = {}
    for locale in map(Locale.parse, ("en", "en_GB")):
        # Babel formats units, and has no public way to list their spellings.
        for key, forms in sorted(locale._data["unit_patterns"].items()):
            family, _, name = key.partition("-")
            if family in _BASES and (unit := _conversion(registry, name, _BASES[family])):
                for spelling in _spellings(forms):
                    units.setdefault(spelling, unit)
                symbol = f"{registry.Unit(_for_pint(name)):~}".replace(" ", "")
                units.setdefault(symbol, unit)
    for name in ("tonne", "fortnight"):
        unit = _conversion(registry, name, "second" if name == "fortnight" else "kilogram")
        units |= dict.fromkeys([name, f"{name}s"], unit) if unit else {}
    units |= {spelling.lower(): unit for spelling, unit in units.items() if unit[0] == "liter"}
    units |= {"lbs": units["lb"]} | dict.fromkeys(["cent", "cents"], ("USD", 0.01, 0))
    units |= dict.fromkeys(["degree", "degrees", "°"], ("degree", 1, 0))
    units = dict(_currencies()) | units
    return {name: units[name] for name in sorted(units) if not _AMBIGUOUS.fullmatch(name)}


def _for_pint(name: str) -> str:
    names = {"celsius": "degC", "fahrenheit": "degF", "foodcalorie": "kilocalorie"}
    names["decade"] = "decayear"  # Pint's decade is a ratio of frequencies
    return names.get(name, name).replace("-", " ").replace("watt hour", "watt_hour")


def _conversion(registry: Any, name: str, base: str) -> Unit | None:
    import pint

    try:
        zero, one = (registry.Quantity(n, _for_pint(name)).to(base).magnitude for n in (0, 1))
    except pint.PintError:
        return None
    return base, float(one - zero), float(zero)


def _spellings(forms: Any) -> Iterator[str]:
    for length in ("long", "short"):
        for pattern in forms.get(length, {}).values():
            spelling = " ".join(pattern.replace("{0}", "").split())
            yield spelling.lower() if length == "long" else spelling


def _currencies() -> Iterator[tuple[str, Unit]]:
    """Yield codes, symbols and names. A bare "dollar" is that whose symbol is a bare "$"."""
    from babel import Locale
    from babel.numbers import get_currency_name, get_currency_symbol, get_territory_currencies

    codes = {
        code
        for territory in Locale("en").territories
        for code in get_territory_currencies(str(territory), _CURRENT_ON)
    }
    names = {(code, get_currency_name(code, n, "en").lower()) for code in codes for n in (1, 2)}
    uses = Counter(name.split()[-1] for _, name in names)
    for code, name in sorted(names):
        unit, symbol, noun = (code, 1, 0), get_currency_symbol(code, "en"), name.split()[-1]
        yield from ((spelling, unit) for spelling in (name, symbol))
        if not dictionary_lemmas(code.lower()):
            yield code, unit
        is_only_a_noun = dictionary_lemmas(noun).keys() <= {"NOUN"}
        if is_only_a_noun and (uses[noun] == 1 or len(symbol) == 1):
            yield noun, unit
    yield "US$", ("USD", 1, 0)
