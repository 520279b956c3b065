"""What a text says: its term goes in, and one annotated graph, the `Reading`, comes out.

`dependencies` evaluates the term and gives the nodes their edges. Each later pass, in `passes`,
sets the attributes that its module is named for. Relations, events and references are views.

>>> from ccgcomp import Composer
>>> reading = Composer.load().compose("The rent was not paid by Anna.").reading
>>> (paid,) = reading.predicates
>>> paid.predicate, paid.denial, paid.tense, [tuple(arc) for arc in paid.arguments]
('pay', not@3, 'past', [('subject', anna@6), ('object', rent@1)])
"""
