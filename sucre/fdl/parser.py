"""Splits a source into statements and parses each with Lark, with hints for syntax errors."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from itertools import groupby, takewhile
from typing import Any

from lark import Lark, Token, Tree, UnexpectedToken
from lark.lark import PostLex

from sucre.corpus.errors import SucreError
from sucre.fdl.errors import MAX_ERRORS, FeatureError, Place, Source

LEXICON_HEADINGS = ("list", "table", "category table")
LEXICON_HINT = 'write list NAME = "FILE", or table NAME = "FILE"'

_INFIX = {"&&", "||", "==", "!=", "<=", ">=", *"<>+-−*/.,:=", "in", "then", "else"}
# A statement goes on after a line that ends in one of these, or before one that starts in _INFIX.
_NEEDS_MORE = _INFIX | {"!", "if"}
_CLOSERS = {"(": ")", "[": "]"}
_HINTS = {
    "=": "to compare, write ==; to name a feature, write NAME: EXPRESSION",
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
"""By unexpected token, the hint for a likely mistake, such as another language's syntax."""


class _KeepStrayTokens(PostLex):
    """Makes the lexer emit an unknown character as a STRAY token instead of stopping at it."""

    always_accept = ("STRAY",)

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        return stream


@cache
def _parser() -> Lark:
    grammar = files("sucre.fdl").joinpath("grammar.lark").read_text("utf-8")
    return Lark(
        grammar, parser="lalr", lexer="basic", postlex=_KeepStrayTokens(), propagate_positions=True
    )


def _split_statements(text: str) -> Iterator[tuple[list[Token], list[Token]]]:
    """The tokens of each statement, and the brackets that it leaves open."""
    tokens: list[Token] = []
    opened: list[Token] = []
    for _, group in groupby(_parser().lex(text), key=lambda token: token.line):
        line = list(group)
        begins = line[0] in ("let", "include") or (":" in line and line[0].type == "NAME")
        if tokens and (begins or not (opened or tokens[-1] in _NEEDS_MORE or line[0] in _INFIX)):
            yield tokens, opened
            tokens, opened = [], []
        tokens += line
        for token in line:
            if token in _CLOSERS:
                opened.append(token)
            elif token in _CLOSERS.values() and opened:
                opened.pop()
    if tokens:
        yield tokens, opened


def place_of(source: Source, part: Any) -> Place:
    """The source span of a token or a subtree."""
    extent = part if isinstance(part, Token) else part.meta
    return Place(source, extent.start_pos or 0, extent.end_pos or 0)


def unquote(token: str) -> str:
    """A string literal's value. Only quotes and backslashes are escapes, so `\\d` stays `\\d`."""
    return re.sub(r"""\\(["'\\])""", r"\1", token[1:-1])


def parse(source: Source) -> list[Tree[Token]]:
    """A parse tree for each statement. Syntax errors are raised together, as one SucreError."""
    trees, errors = [], []
    for tokens, opened in _split_statements(source.text):
        parser = _parser().parse_interactive("")
        try:
            for token in tokens:
                parser.feed_token(token)
            trees.append(parser.feed_eof(tokens[-1]))
        except UnexpectedToken as error:
            errors.append(str(_diagnose(source, error, tokens, opened)))
            if len(errors) == MAX_ERRORS:
                break
    if errors:
        raise SucreError("\n\n".join(errors))
    return trees


def _diagnose(source: Source, error: Any, tokens: list[Token], opened: list[Token]) -> FeatureError:
    """Turn Lark's error into one that underlines the likely cause and suggests a fix."""
    token = error.token
    if token.type == "$END" and opened:
        hint = f"add the matching {_CLOSERS[opened[-1]]}"
        return FeatureError(place_of(source, opened[-1]), f"'{opened[-1]}' is never closed", hint)
    for word in tokens:
        if word in ("and", "or", "not") and word.start_pos <= token.start_pos:
            token = word
            break
    if error.expected == {"STRING", "ENTRIES"} and not _begins_lexicon(tokens):
        token = next(word for word in tokens if word == "=")
    hint = _HINTS.get(token) or _hint_from_context(token, error.expected, tokens)
    if _begins_lexicon(tokens) or token.type == "ENTRIES":
        hint = LEXICON_HINT
    cause = "the statement ends too early" if token.type == "$END" else f"unexpected '{token}'"
    if token.type == "ENTRIES":
        cause = 'unexpected """'
    elif not token.isprintable():
        cause = f"unexpected {str(token)!r}"
    return FeatureError(place_of(source, token), cause, hint)


def _begins_lexicon(tokens: Sequence[Token]) -> bool:
    names = list(takewhile(lambda token: token.type == "NAME", tokens))
    return ":" not in tokens[: len(names) + 1] and " ".join(names[:-1]) in LEXICON_HEADINGS


def _hint_from_context(token: Token, expected: set[str], words: Sequence[str]) -> str:
    if token.type == "STRAY":
        return "remove it, or put it inside a quotation"
    if words[0] == "include":
        return 'write include "NAME" on a line of its own'
    if "LPAR" in expected and "STRING" in expected:
        return 'a value belongs here, such as m1h.lemma, 3 or "the"'
    if expected == {"NAME"}:
        return "a name belongs here"
    if "THEN" in expected and words.count("if") > words.count("then"):
        return _HINTS["?"]
    if token.type == "COMPARE":
        return "join two comparisons with &&"
    if token in _CLOSERS.values():
        return "check that the brackets match"
    return "a feature is written NAME: EXPRESSION, with an operator between any two values"
