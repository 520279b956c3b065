"""Events: who did what to whom, whether it is denied, and where in the text it stands."""

from ccgcomp.events.records import Argument, Event, Link, Value

__all__ = ["Argument", "Event", "Link", "Value"]
