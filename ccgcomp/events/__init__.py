"""Events: who did what to whom, whether it is denied, and where in the text it stands."""

from ccgcomp.english.numbers.value import Value
from ccgcomp.events.queries import Query
from ccgcomp.events.records import Argument, Event, Link
from ccgcomp.events.references import Antecedent, Reference

__all__ = ["Antecedent", "Argument", "Event", "Link", "Query", "Reference", "Value"]
