"""Importing one module of another library, without the cost of importing the whole."""

import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType


def import_alone(package: str, module: str) -> ModuleType:
    """Import a module of a package, without running the `__init__` of that package or any above.

    The module is a copy under a private name, so a later import of the package is unaffected.

    >>> "the" in import_alone("spacy.lang.en", "stop_words").STOP_WORDS
    True
    """
    library, *inner = package.split(".")
    spec = find_spec(library)
    if not (spec and spec.submodule_search_locations):
        raise ModuleNotFoundError(f"No package named {library!r}", name=library)
    empty = ModuleType(f"_ccgcomp_{package.replace('.', '_')}")
    empty.__path__ = [str(Path(folder, *inner)) for folder in spec.submodule_search_locations]
    sys.modules.setdefault(empty.__name__, empty)
    return import_module(f"{empty.__name__}.{module}")
