"""The command line: `main` takes arguments, and writes results to standard output or a file.

Each public module here holds one command, named `command`.

>>> main(["type", "NP/N", "--dim", "2"], standalone_mode=False)  # doctest: +ELLIPSIS
category  NP/N
...
size      2 x 2 = 4
"""

import atexit
import errno
import gc
import io
import logging
import pkgutil
import signal
import sys
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import Any

import click

from ccgcomp.cli._guards import check_arguments
from ccgcomp.errors import CcgcompError, suggestion


class Commands(click.Group):
    """Loads a command when it is asked for, guards its files, and keeps users' errors short."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = [module.name for module in pkgutil.iter_modules(__path__)]
        return sorted(name.replace("_", "-") for name in modules if not name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in (known := self.list_commands(ctx)):
            if not ctx.resilient_parsing:
                ctx.fail(f"no such command {cmd_name!r}{suggestion(cmd_name, known)}")
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name.replace('-', '_')}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, arguments = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            ctx.invoked_subcommand = name
            check_arguments(command, arguments, ctx)
        return name, command, arguments

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except CcgcompError as error:
            raise _failure(str(error), ctx) from error
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise  # click exits quietly on a closed pipe
            source = f"{error.filename}: " if error.filename else ""
            raise _failure(f"{source}{error.strerror or error}", ctx) from error


def _failure(message: str, ctx: click.Context) -> click.ClickException:
    """Return an error with status 1, or with 2 for `diff`, whose 1 says that documents differ."""
    return (_Trouble if ctx.invoked_subcommand == "diff" else click.ClickException)(message)


class _Trouble(click.ClickException):
    exit_code = 2


class _StandardError(logging.Handler):
    """Prints messages. What is said of a table is said once, though it may be read again."""

    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if record.name.endswith((".table_files", ".sheets")):
            if record.getMessage() in self._said:
                return
            self._said.add(record.getMessage())
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        click.echo(prefix + record.getMessage(), err=True)


def _unwind_when_ended(context: click.Context) -> None:
    """Have a kill or a closed terminal clean up as Ctrl-C does, so that no partial file stays."""
    for name in {"SIGTERM", "SIGHUP"} & signal.Signals.__members__.keys():
        if signal.getsignal(number := signal.Signals[name]) is signal.SIG_DFL:
            with suppress(ValueError):  # only the main thread may set a handler
                signal.signal(number, lambda number, _: sys.exit(128 + number))
                context.call_on_close(partial(signal.signal, number, signal.SIG_DFL))


def _collect_rarely(context: click.Context) -> None:
    """Spare a command the search for garbage among its modules and tables, which all live on."""
    context.call_on_close(partial(gc.set_threshold, *gc.get_threshold()))
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="ccgcomp")
def main() -> None:
    """Turn a sentence into a vector by its grammar.

    \b
    Examples:
      ccgcomp compose "children play ball"
      ccgcomp train-lexicon --category verb
      ccgcomp eval
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # for a terminal that lacks some character
    _unwind_when_ended(click.get_current_context())
    _collect_rarely(click.get_current_context())
    logger = logging.getLogger("ccgcomp")
    logger.handlers = [_StandardError()]
    logger.setLevel(logging.INFO)
