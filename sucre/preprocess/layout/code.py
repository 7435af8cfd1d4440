"""Telling program code from indented prose and verse, in a text that may not be Markdown."""

import re

_CODE = re.compile(
    r"""
    [\w\])]\ ?[-+*/:!<>=]?=\ ?[\w\[({"'$-] | => | &&     # an assignment, or an operator
    | [a-z]\((?!s\)) | [a-z]\[[\w"']*+\]                 # a call, or an index
    | \)\ ?\{$ | ^[{}\]][,;)]*$ | ^"[\w-]+":\  | ^</?[a-z]+[ >]
    | ^(?:\$|>>>|//|\#!|\#include)\ ?[a-z/<]             # a prompt, or a comment
    | ^[a-z./][\w./-]*(?:\ [\w./-]+){0,3}\ --?[a-z]      # a command with an option
    | ^(?:import|def|class|sudo|pip|npm|git|cd|docker)\ [\w.-]+(?:\ [\w./-]+){0,2}:?$
    | ^from\ [\w.]+\ import\  | ^for\ \w+\ in\ \S+:$ | ^(?:if|while)\ \S+:$
    | ^(?:SELECT|INSERT|UPDATE)\ .*\b(?:FROM|INTO|SET)\b
    """,
    re.VERBOSE,
)
_SENTENCE = re.compile(r"(?:[^\W\d_]+[,;]? ){4}|[a-z]{2}[.!?][\"'”’]?$")


def looks_like_code(block: str) -> bool:
    """Whether a good part of the lines have the punctuation of a program."""
    lines = [line.strip()[:200] for line in block.splitlines() if line.strip()]
    code = sum(bool(_CODE.search(line)) for line in lines)
    prose = sum(bool(_SENTENCE.search(line)) and not _CODE.match(line) for line in lines)
    return 3 * code >= len(lines) and code > prose


def looks_like_sentences(block: str) -> bool:
    return bool(_SENTENCE.search(block[:200]))
