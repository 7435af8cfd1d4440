"""Text to a parse tree."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedInput
from lark.lark import PostLex

from sucre.fdl.errors import FeatureError, Place, Source

_INFIX = {"&&", "||", "==", "!=", "<=", ">=", *"<>+-−*/.,:=", "in", "then", "else"}
_NEEDS_MORE = _INFIX | {"!", "if"}
_CLOSERS = {"(": ")", "[": "]"}
_HABITS = {
    "=": "to compare, write ==",
    "&": "write && for 'and'",
    "and": "write && for 'and'",
    "|": "write || for 'or'",
    "or": "write || for 'or'",
    "not": "write ! for 'not'",
    "?": "a conditional is written: if A then B else C",
    "if": "put a conditional inside brackets here",
    '"': "close the quotation on the same line",
    "'": "close the quotation on the same line",
    "“": 'use straight quotes: "',
}


class _UnclosedError(Exception):
    """Carries the opening bracket."""


class _LineBreaks(PostLex):
    """Keeps only the line breaks that end a statement."""

    always_accept = ("_NL",)

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        opened: list[Token] = []
        last: Token | None = None
        for token in stream:
            if token.type == "_NL":
                continue
            broken = last is not None and token.line != last.line
            if last and broken and not (opened or last in _NEEDS_MORE or token in _INFIX):
                yield _break_after(last)
            if token in _CLOSERS:
                opened.append(token)
            elif token in _CLOSERS.values() and opened:
                opened.pop()
            elif token == ":" and opened and token.line != opened[-1].line:
                raise _UnclosedError(opened[-1])
            last = token
            yield token
        if opened:
            raise _UnclosedError(opened[-1])
        if last:
            yield _break_after(last)


def _break_after(token: Token) -> Token:
    return Token.new_borrow_pos("_NL", "\n", token)


@cache
def _parser() -> Lark:
    grammar = files("sucre.fdl").joinpath("grammar.lark").read_text("utf-8")
    return Lark(
        grammar, parser="lalr", lexer="basic", postlex=_LineBreaks(), propagate_positions=True
    )


def place_of(source: Source, part: Any) -> Place:
    """Where a token or a subtree stands."""
    extent = part if isinstance(part, Token) else part.meta
    return Place(source, extent.start_pos or 0, extent.end_pos or 0)


def unquote(token: str) -> str:
    """Only a quote or a backslash is escaped, so that patterns keep their `\\d`."""
    return re.sub(r"""\\(["'\\])""", r"\1", token[1:-1])


def parse(source: Source) -> list[Tree[Token]]:
    """The statements of a source."""
    try:
        return [child for child in _parser().parse(source.text).children if isinstance(child, Tree)]
    except _UnclosedError as error:
        bracket = error.args[0]
        hint = f"add the matching {_CLOSERS[bracket]}"
        raise FeatureError(
            place_of(source, bracket), f"'{bracket}' is never closed", hint
        ) from None
    except UnexpectedCharacters as error:
        place = Place(source, error.pos_in_stream or 0, (error.pos_in_stream or 0) + 1)
        hint = _HABITS.get(error.char, "remove it, or put it inside a quotation")
        raise FeatureError(place, f"unexpected character {error.char!r}", hint) from None
    except UnexpectedInput as error:
        raise _unexpected_token(source, error) from None


def _unexpected_token(source: Source, error: Any) -> FeatureError:
    token, expected = error.token, error.expected
    if "THEN" in expected and "_NL" not in expected:
        hint = "a conditional is written: if A then B else C"
    elif "LPAR" in expected and "STRING" in expected:
        hint = 'a value belongs here, such as m1h.lemma, 3 or "the"'
    else:
        hint = "a feature is written NAME: EXPRESSION, with an operator between any two values"
    if token.type in ("_NL", "$END"):
        return FeatureError(place_of(source, token), "the statement ends too early", hint)
    return FeatureError(place_of(source, token), f"unexpected '{token}'", _HABITS.get(token, hint))
