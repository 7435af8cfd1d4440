"""The notation of a CoNLL-like file, and the details of it that export must reproduce."""

import re
from dataclasses import dataclass

from sucre.formats.round_trip import StoredLayout

TAGS = ("lemma", "upos", "xpos", "feats", "deprel", "deps", "parse")
"""The columns that become the word column of the same name."""
BLANKS = ("_", "-", "")
NO_MENTION = (*BLANKS, "*")
"""The coreference cells of a word with no bracket."""

END_LINE = "#end document"
BEGIN = re.compile(r"#\s*begin document\b")
END = re.compile(r"#\s*end document\b")


@dataclass(frozen=True)
class Layout(StoredLayout):
    FORMAT = "conll2012"

    columns: dict[str, int]
    """The index of each known column. The last is -1, as rows may differ in length."""
    begin: str | None = None
    blank: str = "-"
    """The coreference cell of a word with no bracket."""
    separator: str = "|"
    """What stands between the brackets of one word."""
    ends_with_blank_line: bool = True
    end: str = END_LINE
    ids_are_names: bool = False
    """Whether entities have ids such as `person-1`, and not numbers."""
