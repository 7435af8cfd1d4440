"""HTML, by the standard library's parser: tags, scripts and code go, and entities are read."""

import re
from html import unescape
from html.parser import HTMLParser

from sucre.preprocess.layout.prose import (
    OBJECT,
    PARAGRAPH_BREAK,
    SENTENCE_BREAK,
    Edit,
    Prose,
    replacing,
)

_BLOCKS = """address article aside blockquote body caption center dd details dialog div dl dt
fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hr html legend li main menu nav
ol option p section summary table tbody tfoot thead title tr ul"""
_REPLACEMENTS = {
    **dict.fromkeys(_BLOCKS.split(), PARAGRAPH_BREAK),
    **dict.fromkeys(("td", "th", "button"), SENTENCE_BREAK),
    **dict.fromkeys(("img", "input", "meta", "link", "source"), " "),
    "br": "\n",
    "wbr": "",
}
_NOT_PROSE = {
    **dict.fromkeys(("script", "style", "pre", "template", "textarea"), PARAGRAPH_BREAK),
    **dict.fromkeys(("code", "kbd", "samp", "tt", "var", "math"), OBJECT),
    "svg": " ",
}
"""The elements that go with all that is in them."""

_TAG = re.compile(
    r"""<(?:/?(?P<name>[a-zA-Z][\w:-]*+)
    (?P<attributes>(?=[\s/>])(?:[^<>"']++|"[^"<]*+"|"[^"]{0,200}+"|'[^'<]*+'|["']){0,100}+)>
    |(?P<comment>!--)|[!?][a-zA-Z\[][^<>]*+>)?""",
    re.VERBOSE,
)
_CLOSING_TAG = re.compile(r"</([a-zA-Z][\w:-]*+)\s*+>")
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[a-zA-Z][a-zA-Z\d]{1,31});")
_AFTER_BREAK = re.compile(r" *+\n? *+(\S)")
_LINE_BREAK = re.compile(r"\n")
_DOCUMENT = re.compile(r"\s*+<(?:!doctype\s+html|html[\s>]|\?xml\s)", re.IGNORECASE)
_FRAGMENT = re.compile(rf"\s*+<(?:{'|'.join(_BLOCKS.split())})[\s>]", re.IGNORECASE)


def is_html(string: str, surely_markdown: bool) -> bool:
    """A page, or block elements from start to end. A README may also open and close with tags."""
    fragment = _FRAGMENT.match(string) and _CLOSING_TAG.fullmatch(
        string[string.rfind("<") :].strip()
    )
    return bool(_DOCUMENT.match(string) or (fragment and not surely_markdown))


def without_tags(prose: Prose, whole_page: bool) -> Prose:
    """In a whole page only tags break lines. Elsewhere `<ann>` and `a<b and c>d` are no tags."""
    if "<" in prose.string:
        if whole_page:
            prose = prose.edited(replacing(_LINE_BREAK, prose.string, " "))
        prose = prose.edited(_TagFinder(prose.string, whole_page).edits)
    entities = ((found, unescape(found[0])) for found in _ENTITY.finditer(prose.string))
    return prose.edited(
        Edit(*found.span(), new if new.isprintable() else "" if new in "\xad\u200d" else " ")
        for found, new in entities
        if len(new) <= 2
    )


def _well_formed(string: str, whole_page: bool) -> str:
    """One line of the same length, in which each "<" opens a whole tag, without attributes.

    The parser takes quadratic time over tags and comments that never close.
    """
    closed = {name.lower() for name in _CLOSING_TAG.findall(string)}
    last_comment_end = string.rfind("-->")

    def tidy(tag: re.Match[str]) -> str:
        name, attributes = (tag["name"] or "").lower(), tag["attributes"] or ""
        if tag["comment"]:
            return tag[0] if tag.end() <= last_comment_end else " " * 4
        if not name:
            return "<!x".ljust(len(tag[0]) - 1) + ">" if len(tag[0]) > 1 else " "
        empty, has_values = attributes.endswith("/"), "=" in attributes
        known = name in closed or name in _REPLACEMENTS
        if not (whole_page or empty or has_values or (known and not attributes.strip())):
            return " " * len(tag[0])
        # An element that never closes must not take the rest of the text with it.
        unclosed = name in _NOT_PROSE and name not in closed and not whole_page
        start = "<x" if unclosed else tag[0][: tag.end("name") - tag.start()]
        return start.ljust(len(tag[0]) - 1 - empty) + "/" * empty + ">"

    return _TAG.sub(tidy, string).replace("\n", " ").replace("&", " ")


class _TagFinder(HTMLParser):
    """Collects the edits that remove the markup. It is fed one line, so columns are offsets."""

    def __init__(self, string: str, whole_page: bool) -> None:
        super().__init__(convert_charrefs=False)
        self.edits: list[Edit] = []
        source = _well_formed(string, whole_page)
        self._string, self._source = string, source
        self._skipped: list[tuple[str, int]] = []  # the open elements of one kind in _NOT_PROSE
        self.feed(source)
        for tag, start in self._skipped[:1]:
            end = len(source) if _NOT_PROSE[tag] != OBJECT else source.index(">", start) + 1
            self.edits.append(Edit(start, end))

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in _NOT_PROSE and (not self._skipped or self._skipped[0][0] == tag):
            self._skipped.append((tag, self._tag_span()[0]))
        else:
            self.handle_startendtag(tag, attrs)

    def handle_endtag(self, tag: str) -> None:
        if self._skipped and self._skipped[0][0] == tag:
            self.edits.append(Edit(self._skipped.pop()[1], self._tag_span()[1], _NOT_PROSE[tag]))
        else:
            self.handle_startendtag(tag, None)

    def handle_startendtag(self, tag: str, attrs: object) -> None:
        start, end = self._tag_span()
        new = _REPLACEMENTS.get(tag, "")
        if tag == "br" and (after := _AFTER_BREAK.match(self._string, end)):
            new = SENTENCE_BREAK * (after[1].isupper() or after[1] == "<") + new
            end = after.start(1)
        self.edits.append(Edit(start, end, new))

    def handle_comment(self, data: str) -> None:
        opening = "<!--" if self._source.startswith("<!--", self.getpos()[1]) else "<!"
        self.edits.append(Edit(*self._tag_span(len(opening + data))))

    def _tag_span(self, least: int = 0) -> tuple[int, int]:
        start = self.getpos()[1]
        return start, self._source.index(">", start + least) + 1
