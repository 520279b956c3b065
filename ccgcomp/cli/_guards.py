"""Checks of what the user typed, which every command passes before it starts any work.

An output is a parameter whose type is a `click.Path` with `writable=True`. Any other value that
names a file counts as an input of the command, so a new command is guarded as it stands.
"""

import logging
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from itertools import combinations
from pathlib import Path

import click

from ccgcomp.errors import CcgcompError
from ccgcomp.lexicon.manifest import APTS, MANIFEST, TABLE_FILE
from ccgcomp.support.resources import is_shipped

log = logging.getLogger(__name__)

Typed = dict[click.Parameter, list[str]]


def check_arguments(command: click.Command, arguments: list[str], parent: click.Context) -> None:
    """Refuse arguments under which a typed value would be dropped, or a file would be lost."""
    while isinstance(command, click.Group) and arguments and arguments[0] in command.commands:
        command, arguments = command.commands[arguments[0]], arguments[1:]
    context = click.Context(command, parent, resilient_parsing=True)
    typed = _typed(command, arguments, context)
    for parameter, values in typed.items():
        if isinstance(parameter, click.Option) and not parameter.multiple:
            _check_one_value(parameter, values, context)
    _check_outputs(typed)


def _typed(command: click.Command, arguments: list[str], context: click.Context) -> Typed:
    """Parse the arguments as click will, but keep every value of an option that is repeated."""
    parser = click.Command(None, add_help_option=False).make_parser(context)
    for parameter in map(copy, command.get_params(context)):
        parameter.multiple = isinstance(parameter, click.Option)
        parameter.add_to_parser(parser, context)
    values, _, _ = parser.parse_args(list(arguments))
    typed: Typed = {}
    for parameter in command.params:
        given = values.get(str(parameter.name))
        listed = given if isinstance(given, list | tuple) else [given]
        typed[parameter] = [value for value in listed if isinstance(value, str)]
    return typed


def _check_one_value(option: click.Option, values: list[str], context: click.Context) -> None:
    def meaning(value: str) -> object:
        if isinstance(option.type, click.Path):
            return os.path.realpath(value)
        return option.type.convert(value, option, context)

    for other in values[1:]:
        if meaning(other) != meaning(values[0]):
            flag = max(option.opts, key=len)
            raise CcgcompError(f"{flag} is given twice, as {values[0]} and as {other}: keep one")


def _check_outputs(typed: Typed) -> None:
    outputs = [
        Path(os.path.realpath(value))
        for parameter, values in typed.items()
        if _is_output(parameter)
        for value in values[-1:]
        if value != "-" and (Path(value).is_file() or not Path(value).exists())
    ]
    for one, other in combinations(outputs, 2):
        if one == other or (one.exists() and other.exists() and one.samefile(other)):
            raise CcgcompError(f"{one} is given for two outputs: choose a name for each")
    for output in outputs:
        # The shipped counts are made by a documented command, and are no part of a lexicon.
        if is_shipped(output) and not output.name.endswith("-counts.npz"):
            raise CcgcompError(f"{output}: shipped files are never written to: choose another name")
        if not output.parent.is_dir():
            raise CcgcompError(f"{output.parent}: no such folder")
        if output.exists() and any(os.path.samestat(output.stat(), s) for s in _inputs(typed)):
            raise CcgcompError(f"{output} is an input: choose another name for the output")


def _is_output(parameter: click.Parameter) -> bool:
    return isinstance(parameter.type, click.Path) and parameter.type.writable


def _inputs(typed: Typed) -> Iterator[os.stat_result]:
    """Yield the identity of each file that the command may read."""
    with suppress(AttributeError, OSError, ValueError):  # standard input may be closed, or no file
        yield os.fstat(sys.stdin.fileno())
    for parameter, values in typed.items():
        if not (_is_output(parameter) or isinstance(parameter.type, click.Choice)):
            for path in _files_named(str(parameter.name), values):
                with suppress(OSError, ValueError):  # a text is seldom the name of a file
                    yield path.stat()


def _files_named(name: str, values: list[str]) -> Iterator[Path]:
    """Yield the files that a parameter's values name, with their imports, tables or contents."""
    if name == "data_dir":
        from ccgcomp.evaluation.datasets import benchmark_files

        yield from benchmark_files(Path(values[-1]) if values else None)
    for value in values:
        path, (_, _, folder) = Path(value), value.partition(":")
        yield path
        if folder and name in ("parser", "model", "models"):  # as in builtin:FOLDER
            yield from Path(folder).rglob("*")
        if name in ("model", "models"):
            for model in (path, Path(folder)):  # as in compare:FILE
                yield model
                yield from _imports(model, set())
        if os.path.isfile(path / MANIFEST):  # noqa: PTH113, as Path's raises on a long text
            names = [file.name for file in path.iterdir() if TABLE_FILE.fullmatch(file.name)]
            yield from (path / file for file in (MANIFEST, APTS, *names))
        if name in ("corpus", "paths"):
            from ccgcomp.corpus.readers import corpus_files

            yield from corpus_files([path], quiet=True)


def _imports(model: Path, seen: set[Path]) -> Iterator[Path]:
    """Yield the files that a model imports, even if it has errors and so cannot be loaded."""
    if model.is_file() and model.resolve() not in seen:
        seen.add(model.resolve())
        for name in re.findall(rb'\bimport\s*"([^"\n]+)"', model.read_bytes()):
            yield (imported := model.parent / os.fsdecode(name))
            yield from _imports(imported, seen)


def warn_of_unused(names: list[str], cause: str) -> None:
    """Warn of each of the current command's named options that was typed, but has no effect."""
    context = click.get_current_context()
    for option in context.command.params:
        source = context.get_parameter_source(str(option.name))
        if option.name in names and source is click.core.ParameterSource.COMMANDLINE:
            is_option = isinstance(option, click.Option)
            label = max(option.opts, key=len) if is_option else option.human_readable_name
            log.warning("%s has no effect %s", label, cause)
