"""Events: who did what to whom, whether it is denied, and where in the text it stands."""

from ccgcomp.english.numbers import Value
from ccgcomp.reading.events import Argument, Event, Link
from ccgcomp.reading.queries import Query
from ccgcomp.reading.views import Antecedent, Reference

__all__ = ["Antecedent", "Argument", "Event", "Link", "Query", "Reference", "Value"]
