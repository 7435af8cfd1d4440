"""URLs and e-mail addresses. linkify-it tells a URL's end from the sentence's punctuation."""

import re
from collections.abc import Iterator
from functools import cache

from linkify_it import LinkifyIt

from sucre.preprocess.layout.prose import OBJECT, Edit, Prose, replacing

_LONGEST_PATH = 300
"""Only the end of a longer path is examined, to bound the time."""

_MAY_HAVE_ADDRESS = re.compile(r"://|www\.|\w@\w|\.[a-z]{2,6}/")
# A bare domain is left, since "Amazon.com" is a name.
_ADDRESS = re.compile(
    r"""(?<![\w.+@-])(?:
    (?:mailto:)?[\w.%+-]{1,64}+@(?:[\w-]++\.)+[^\W\d_]{2,}
    | (?:[a-zA-Z][a-zA-Z\d+]{1,15}://|www\.(?=\w)|(?:[a-z\d-]++\.)++(?:com|org|net|io|edu|gov|ly|be)/)
      (?P<path>[^\s<>"“”—\ufffc]*+))""",
    re.VERBOSE,
)
_IN_BRACKETS = re.compile(f"(?<![^\\W_])[(<\\[]{OBJECT}[)>\\]]")
_ANGLED = re.compile(f"<{OBJECT}>|{OBJECT}s\\b")


def without_addresses(prose: Prose) -> Prose:
    if _MAY_HAVE_ADDRESS.search(prose.string):
        prose = prose.edited(_addresses(prose.string))
    return prose.edited(replacing(_ANGLED, prose.string, OBJECT))


def without_asides(prose: Prose) -> Prose:
    """Brackets with only code or an address in them go too, or they would end a mention."""
    return prose.edited(replacing(_IN_BRACKETS, prose.string))


def _addresses(string: str) -> Iterator[Edit]:
    for found in _ADDRESS.finditer(string):
        end = found.end()
        if path := found["path"]:
            # Under a host that it accepts, linkify-it reads the paths of any scheme and domain.
            url = f"http://host/{path[-_LONGEST_PATH:]}"
            end -= len(url) - _linkifier().match_at_start(url).last_index
        yield Edit(found.start(), end, OBJECT)


@cache
def _linkifier() -> LinkifyIt:
    return LinkifyIt()
