"""The compiler, from terms to programs, and the executor that runs programs on a lexicon.

Words that behave alike are compiled once. `meanings` chooses their entry, `staging` reduces it to
a Python function, and `templates` works out the tensor operations of each piece of that function.
`tracer` then evaluates terms by calling those functions, `graph` expands the templates that they
named, and `schedule` orders the nodes into the batches of a `Program`.
"""
