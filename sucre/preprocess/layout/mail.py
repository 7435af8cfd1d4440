"""Mail: each header is a sentence, and the sender speaks the body to its one recipient."""

import re
from collections.abc import Iterator
from email.errors import HeaderParseError
from email.header import decode_header, make_header
from email.utils import getaddresses
from typing import NamedTuple

from sucre.preprocess.layout.lines import Line, paragraphs
from sucre.preprocess.layout.prose import OBJECT, PARAGRAPH_BREAK, SENTENCE_BREAK, Edit, Prose
from sucre.preprocess.layout.turns import Turn

_LONGEST_HEADER = 500
_SHOWN = frozenset({"from", "to", "cc", "bcc", "subject", "date", "sent", "re", "attachments"})
_TECHNICAL = re.compile(
    r"(?:x|content|list|arc|dkim|thread|authentication|delivered|return|reply|in-reply|mime|message"
    r"|user)-[\w-]+|received|references|importance|sender"
)
_MAY_BE_MAIL = re.compile(r"(?i)(?:from|to|subject):|wrote:")
_HEADER = re.compile(r"([A-Za-z][\w-]{1,40}):(?:\s+|$)")
# The line above a quoted mail: "On 3 June at 10:32, Ann Lee <ann@example.org> wrote:".
_UNDATED = re.compile(rf"(?P<name>[^\d,:{OBJECT}]{{0,60}}?),? ?(?:{OBJECT} ?)?wrote:")
_DATED = re.compile(rf"On .{{0,60}}(?:\d|day|[AP]M|[ap]m),? {_UNDATED.pattern}")
_DIVIDER = re.compile(r"(?i)-{2,} ?(?:original|forwarded) message ?-{2,}|begin forwarded message:")
_ADDRESS = re.compile(rf"[(\[]?{OBJECT}[)\]]?")
_NOT_ONE_NAME = re.compile(r"[,&\d]| and ")
_QUOTING = re.compile(r"[> \t]*+")


class _Opening(NamedTuple):
    """Where a message starts in the prose, and how many ">" its lines have."""

    start: int
    depth: int
    sender: str | None
    recipient: str | None


def read_mail(prose: Prose) -> tuple[Prose, list[Turn]]:
    """The prose with its headers divided, and a turn for each stretch that has one writer."""
    if not _MAY_BE_MAIL.search(prose.string):
        return prose, []
    edits: list[Edit] = []
    openings: list[_Opening] = []
    blocks = list(paragraphs(prose.string))
    depths = _quote_depths(prose, [line for lines in blocks for line in lines])
    for lines in blocks:
        for headers in _header_blocks(lines, prose):
            edits += _header_edits(headers)
            if "from" in headers or "to" in headers:
                first = next(iter(headers.values()))[0]
                sender, recipient = (_person(prose, headers.get(name)) for name in ("from", "to"))
                openings.append(_Opening(first.start, depths[first], sender, recipient))
        for line in lines:
            if _DIVIDER.fullmatch(line.string):
                edits.append(Edit(line.start, line.end, PARAGRAPH_BREAK))
        last, last_two = lines[-1], " ".join(line.string for line in lines[-2:])
        found = _DATED.fullmatch(last_two) or _DATED.fullmatch(last.string)
        if found := found or (_UNDATED.fullmatch(last.string) if openings else None):
            name = found["name"].strip('" ') or None
            openings.append(_Opening(last.end, depths[last] + 1, name, None))
    return prose.edited(edits), list(_turns(prose, depths, openings))


def _quote_depths(prose: Prose, lines: list[Line]) -> dict[Line, int]:
    """The number of ">" before each line in the untouched text."""
    depths, done, depth = {}, 0, 0
    for line in lines:
        begin = int(prose.begins[line.start])
        start = max(prose.text.rfind(mark, done, begin) for mark in "\r\n") + 1
        if (start or not done) and (quoting := _QUOTING.match(prose.text, start, begin)):
            depth = quoting[0].count(">")
        depths[line], done = depth, begin
    return depths


def _header_blocks(lines: list[Line], prose: Prose) -> Iterator[dict[str, list[Line]]]:
    """Each run of headers in a paragraph: the lines of each, by its lower-cased name."""
    runs: list[dict[str, list[Line]]] = [{}]
    header: list[Line] = []
    for line in lines:
        found, headers = _HEADER.match(line.string), runs[-1]
        name = found[1].lower() if found else ""
        if name in _SHOWN or _TECHNICAL.fullmatch(name) or (headers and "-" in name):
            header = headers.setdefault(name, [])
            header.append(line)
        elif headers and _is_indented(line, prose) and not _is_indented(header[0], prose):
            header.append(line)
        elif headers:
            runs.append({})
    for headers in runs:
        addressed = len(headers) > 1 and headers.keys() & {"from", "to"}
        if addressed or "subject" in headers or lines[0] in headers.get("from", ()):
            yield headers


def _is_indented(line: Line, prose: Prose) -> bool:
    return prose.text.endswith((" ", "\t"), 0, int(prose.begins[line.start]))


def _header_edits(headers: dict[str, list[Line]]) -> Iterator[Edit]:
    for name, lines in headers.items():
        if name in _SHOWN:
            yield Edit(lines[0].start, lines[0].start, SENTENCE_BREAK)
        else:
            yield from (Edit(line.start, line.end, SENTENCE_BREAK) for line in lines)
    every = sorted(line for lines in headers.values() for line in lines)
    for edge in (every[0].start, every[-1].end):
        yield Edit(edge, edge, PARAGRAPH_BREAK)


def _person(prose: Prose, header: list[Line] | None) -> str | None:
    """The name, or else the address, in a header that has exactly one."""
    if not header:
        return None
    start, end = header[0].start + header[0].string.index(":") + 1, header[-1].end
    if not 0 < end - start <= _LONGEST_HEADER:
        return None
    value = " ".join(_ADDRESS.sub("<a@b>", prose.string[start:end]).replace(";", ",").split())
    if "<" not in value:  # the parser of addresses would misread a bare name
        return None if _NOT_ONE_NAME.search(value) else value.strip('"')
    people = getaddresses([value])
    if len(people) != 1:
        return None
    name = people[0][0] or prose.source(start, end).strip().strip("<>")
    try:
        name = str(make_header(decode_header(name)))
    except (HeaderParseError, LookupError, UnicodeError):
        return None
    surname, comma, given = name.partition(", ")
    return f"{given} {surname}" if comma else name


def _turns(prose: Prose, depths: dict[Line, int], openings: list[_Opening]) -> Iterator[Turn]:
    """A line's writer is that of the last message that was opened at its depth of quoting."""
    waiting = sorted(openings, key=lambda opening: -opening.start)
    open_at: dict[int, _Opening] = {}
    for line, depth in depths.items():
        while waiting and waiting[-1].start <= line.start:
            opening = waiting.pop()
            open_at[opening.depth] = opening
        if message := open_at.get(depth):
            outer = open_at.get(depth - 1)
            recipient = message.recipient or (outer.sender if outer else None)
            start, end = int(prose.begins[line.start]), int(prose.ends[line.end - 1])
            yield Turn(start, start, end, message.sender, recipient)
