r"""The `.ccg` language. It takes a model's file, and gives a checked `Model`, with no lexicon.

`source` parses the declarations, `scope` looks their names up, `checker` makes typed `terms` of
their expressions, and `loader` checks that together they are complete.

>>> from ccgcomp.language.loader import load_model
>>> from ccgcomp.syntax.category import parse_category
>>> print(load_model("cas").atoms.type_of(parse_category(r"(S\NP)/NP")))
V -> V -> V
"""
