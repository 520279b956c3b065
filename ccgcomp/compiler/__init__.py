"""The compiler takes terms and gives a `Program`; the executor runs a program, and gives vectors.

Words that behave alike are compiled once. `meanings` chooses their entry, `staging` reduces it to
a Python function, and `templates` works out the tensor operations of each piece of that function.
`tracer` then evaluates terms by calling those functions, `graph` expands the templates that they
named, and `program` orders the nodes into batches.

>>> from ccgcomp import Composer
>>> Composer.load("additive").compile(["dogs bark", "cats bark"])
<Program of 2 texts for model additive: 5 nodes in 2 batches>
"""
