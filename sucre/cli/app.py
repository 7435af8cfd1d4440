"""Making Typer commands from the methods of `Workbench`."""

import json
from collections import Counter
from collections.abc import Callable
from inspect import Parameter, Signature, signature
from typing import Annotated, Any, TypeAlias

import typer
from typer.core import TyperCommand

from sucre.api.session import DEFAULT_DB
from sucre.api.workbench import Workbench
from sucre.cli.options import FLAG, OPTIONS, Option
from sucre.report.progress import TerminalProgress

app = typer.Typer(
    help="A coreference workbench: corpora in tables, a small feature language, any classifier.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
progress = TerminalProgress()

Bench: TypeAlias = Any
"""A `Workbench` whose methods return their jobs' records, and not frames."""


def print_record(record: Any, as_json: bool, text: Callable[[Any], str]) -> None:
    print(json.dumps(record.as_dict(), indent=2) if as_json else text(record))


class _TerminalWorkbench(Workbench):
    """Opens the database only when a method needs it, and returns records in place of frames.

    Printing a record needs no pandas, which takes longer to import than many commands take to run.
    """

    def __init__(self, db: str) -> None:
        self._address, self._progress = db, progress

    def _present(self, record: object) -> Any:
        return record

    def _say(self, text: str) -> None:
        print(text, flush=True)


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Warn of an option that takes one value and is given several: the last wins."""
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for option, times in Counter[Any](given).items():
            is_plain_flag = getattr(option, "is_flag", False) and not option.secondary_opts
            if times > 1 and not option.multiple and not is_plain_flag:
                name = "/".join([*option.opts, *option.secondary_opts])
                progress.note(f"{name} is given {times} times, but only the last one counts.")
        return super().parse_args(ctx, args)


def command(
    like: Callable[..., Any] | None = None, /, **changes: str | Option | None
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Register a function as a command, with the arguments and defaults of the method it is `like`.

    The function gets a workbench as `bench`, if it asks for one, and the arguments by name. A
    parameter of its own with a default is added to the method's, or overrides its default.
    `changes` replace an entry of OPTIONS, or only its help, for this command; None leaves
    the argument out.
    """

    def register(function: Callable[..., None]) -> Callable[..., None]:
        own = signature(function).parameters
        parameters = dict(signature(like).parameters) if like else {}
        for name, each in own.items():
            if each.kind != each.VAR_KEYWORD and (
                each.default != each.empty or name not in parameters
            ):
                parameters[name] = each
        for name in ["self", *(name for name, change in changes.items() if change is None)]:
            parameters.pop(name, None)
        if parameters.pop("bench", None):
            parameters["db"] = Parameter("db", Parameter.KEYWORD_ONLY, default=DEFAULT_DB)

        def run(**arguments: Any) -> None:
            if "bench" not in own:
                return function(**arguments)
            with _TerminalWorkbench(arguments.pop("db")) as bench:
                return function(bench, **arguments)

        declared = [_declare(each, changes.get(name)) for name, each in parameters.items()]
        run.__signature__ = Signature(declared)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in declared}
        name = function.__name__.removesuffix("_").replace("_", "-")
        app.command(name, cls=_Command, help=function.__doc__)(run)
        return function

    return register


def _declare(parameter: Parameter, change: str | Option | None) -> Parameter:
    """As Typer wants it. What Python takes by position is an argument, and the rest are options."""
    option = change if isinstance(change, Option) else OPTIONS[parameter.name]
    help = change if isinstance(change, str) else option.help
    settings = {"help": help, "metavar": option.metavar, **option.more}
    if parameter.kind != parameter.KEYWORD_ONLY:
        info = typer.Argument(**settings)
    elif option.spelling or option.type == FLAG:
        info = typer.Option(option.spelling or f"--{parameter.name.replace('_', '-')}", **settings)
    else:
        info = typer.Option(**settings)
    return parameter.replace(
        kind=parameter.KEYWORD_ONLY,
        default=None if parameter.default == () else parameter.default,
        annotation=Annotated[bool if option.type == FLAG else option.type, info],
    )
