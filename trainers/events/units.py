"""The spellings of units and currencies: CLDR's names, through Babel, with Pint's factors."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import date
from fractions import Fraction
from typing import Any

from ccgcomp.english.lemmas import dictionary_lemmas
from ccgcomp.english.lists import groups

Unit = tuple[str, str, str]
"""A base unit, and a factor and an offset as exact fractions."""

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
_MONTHS = {"month": 1, "year": 12, "decade": 120, "century": 1200}
# Pint's acre, fathom and furlong are the US survey's.
_FOR_PINT = {"celsius": "degC", "fahrenheit": "degF", "foodcalorie": "kilocalorie"}
_FOR_PINT |= {"acre": "4840 yard**2", "fathom": "2 yard", "furlong": "220 yard"}
_OTHER_SPELLINGS = groups(
    """kg, kgs, kilo, kilos; μg, µg, mcg, ug; lb, lbs; metric ton, tonne, tonnes; km, kms; kB, KB;
    m², m2, sq m, sqm; km², km2, sq km; m³, m3; mL, ml, cc; cL, cl; dL, dl; L, l;
    μm, µm; μs, µs; Tbsp, tbsp; km/h, kph, kmh; day, calendar day, calendar days;
    °C, ° C, ºC, degrees C, degree C, degrees centigrade, celsius;
    °F, ° F, ºF, degrees F, degree F, fahrenheit; hour, h; second, s; hectare, ha;
    Mb, Mbit; Gb, Gbit; CA$, C$, CAD$, Can$; A$, AU$, AUD$;
    $, US$, USD$, us dollar; ₹, Rs; £, pounds sterling, pound sterling, sterling, quid"""
)
_OTHER_UNITS = {
    "%, percent, per cent, pct": ("share", "1/100"),
    "‰, per mille": ("share", "1/1000"),
    "percentage point, percentage points": ("percentage point", "1"),
    "basis point, basis points": ("percentage point", "1/100"),
    "times, fold": ("times", "1"),
    "degree, degrees, °, º": ("degree", "1"),
    "business day, business days": ("business day", "1"),
    "working day, working days": ("working day", "1"),
    "fortnight, fortnights": ("second", "1209600"),
    "nautical mile, nautical miles": ("meter", "1852"),
    "stone": ("kilogram", "6.35029318"),
    "kbps, Kbps": ("byte per second", "125"),
    "Mbps": ("byte per second", "125000"),
    "Gbps": ("byte per second", "125000000"),
    "cent, cents": ("USD", "1/100"),
    "euro cent, euro cents": ("EUR", "1/100"),
    "pence, p": ("GBP", "1/100"),
    "S$": ("SGD", "1"),
}
# After a number, these are more often something else, or are the names of several units.
_AMBIGUOUS = re.compile(
    r"(atmosphere|bar|bit|calorie|chain|drop|fur|gold|grain|knot|mil|point|real|rod|slug)s?|stones?"
    r"|in|pm|pt|pc|rd|st|CD|per .*|/.*|.*[*\[].*|[^\WghlLmsW]"
    r"|cal|ch|cp|ct|Da|daa|dec|fw|gr|kb|kn|ML|Ml|rin|tn|ac|bu|ac ft|acre.f.*|parsecs?|carats?"
    r"|ALL|AMD|BAM|BOB|CUP|GEL|MAD|MOP|PEN|PHP|SOS|TOP|TRY"
    r"|(dram|escudo|florin|guilder|kip|koruna|lira|peso|sol)s?"
)
_CURRENT_ON = date(2025, 1, 1)


def unit_spellings() -> dict[str, Unit]:
    """Return what each spelling of a unit or a currency stands for."""
    import pint
    from babel import Locale

    registry: Any = pint.UnitRegistry(non_int_type=Fraction)
    units: dict[str, Unit] = {}
    for locale in map(Locale.parse, ("en", "en_GB")):
        # Babel formats units, and has no public way to list their spellings.
        for key, forms in sorted(locale._data["unit_patterns"].items()):
            family, _, name = key.partition("-")
            if family in _BASES and (unit := _conversion(registry, name, _BASES[family])):
                units = dict.fromkeys(_spellings(forms), unit) | units
    units = dict(_currencies()) | units
    units |= {spelling: units[usual] for spelling, usual in _OTHER_SPELLINGS.items()}
    units = {name: unit for name, unit in units.items() if not _AMBIGUOUS.fullmatch(name)}
    for spellings, (base, factor) in _OTHER_UNITS.items():
        units |= dict.fromkeys(spellings.split(", "), (base, factor, "0"))
    return dict(sorted(units.items()))


def _conversion(registry: Any, name: str, base: str) -> Unit | None:
    import pint

    if name in _MONTHS:  # a month is no fixed number of seconds
        return "month", str(_MONTHS[name]), "0"
    name = _FOR_PINT.get(name, name).replace("-", " ").replace("watt hour", "watt_hour")
    try:
        size = registry.parse_expression(name)
        zero, one = (
            registry.Quantity(Fraction(n) * size.magnitude, size.units).to(base).magnitude
            for n in (0, 1)
        )
    except pint.PintError:
        return None
    return base, str(one - zero), str(zero)


def _spellings(forms: Any) -> Iterator[str]:
    for length in ("long", "short"):
        for pattern in forms.get(length, {}).values():
            spelling = " ".join(pattern.replace("{0}", "").split())
            yield spelling.lower().replace("-", " ") if length == "long" else spelling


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
        unit, symbol, noun = (code, "1", "0"), get_currency_symbol(code, "en"), name.split()[-1]
        yield from ((spelling, unit) for spelling in (name, symbol, code))
        is_only_a_noun = dictionary_lemmas(noun).keys() <= {"NOUN"}
        if is_only_a_noun and (uses[noun] == 1 or len(symbol) == 1):
            yield noun, unit
