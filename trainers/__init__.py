"""Recipes that rebuild each shipped or reported file, and the code that only they need.

It installs as `ccgcomp_data.trainers`. Each method here takes a recipe's settings and a `Job`, and
writes files of `lexicon/`. The library reaches it only through the tables below.
"""

_MODULES = {
    "preferences": "preferences",
    "base-vectors": "base_vectors",
    "events": "events.method",
    "agreement": "comparison.agreement",
    "hypernyms": "comparison.hypernyms",
    "judge": "comparison.judge",
    "comparison": "comparison.method",
    "pronouns": "pronouns.method",
    "vocabulary": "vocabulary",
    "spellings": "spellings",
    "agency": "agency",
    "object-control": "supertagger.control",
    "objects": "supertagger.objects",
    "transitivity": "supertagger.transitivity",
    "supertagger": "supertagger.method",
}
METHODS = {name: f"{__name__}.{module}:train" for name, module in _MODULES.items()}
"""Each method's `module:function`."""

UNUSED_FLAGS = {
    "base-vectors": ("lexicon", "words"),
    "events": ("lexicon", "words"),
    "pronouns": ("lexicon", "words"),
    "object-control": ("lexicon", "words"),
    "objects": ("lexicon", "words"),
    "transitivity": ("lexicon", "words"),
    "supertagger": ("corpus", "words"),
    "agency": ("corpus", "words"),
    "spellings": ("corpus", "words"),
    "vocabulary": ("words",),
}
"""The flags of `train-lexicon` that a method does not read, and so refuses."""
