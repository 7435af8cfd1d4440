"""File names that any system allows, and from which a document's name can be read back."""

import re
from hashlib import sha256
from urllib.parse import unquote

from sucre.formats.source import NOT_CORPUS

_UNSAFE = re.compile(r"""[\x00-\x1f\x7f/\\:*?"<>|%#~]|^[. ]|[. ]$""")
_ESCAPES = re.compile("(?:~[0-9A-F]{2})+")
_RESERVED = re.compile(
    rf"(con|prn|aux|nul|com\d|lpt\d)(\..*)?|initial_cas|{'|'.join(NOT_CORPUS)}", re.IGNORECASE
)
"""Windows' devices, and the names that are passed over in a folder."""
_LONGEST_STEM = 240
"""In bytes, which leaves room for a suffix."""


def _escaped(text: str) -> str:
    """As in a URL, but with `~`: brat would decode a `%` in a document's address."""
    return "".join(f"~{byte:02X}" for byte in text.encode(errors="replace"))


def file_stem(name: str, taken: set[str]) -> str:
    """The stem for a document, which is added to `taken`. Case does not tell two stems apart.

    A name that is too long, or is given twice, gets a digest and so cannot be read back.
    """
    stem = plain = _UNSAFE.sub(lambda found: _escaped(found[0]), name) or "_"
    for length in range(1, min(len(name), _LONGEST_STEM) + 1):
        if stem.casefold() not in taken and not _RESERVED.fullmatch(stem):
            break
        stem = _escaped(name[:length]) + _UNSAFE.sub(
            lambda found: _escaped(found[0]), name[length:]
        )
    if stem.casefold() in taken or len(stem.encode(errors="replace")) > _LONGEST_STEM:
        digest = sha256(f"{len(taken)} {plain}".encode(errors="replace")).hexdigest()
        stem = f"{plain[:50]}-{digest[:12]}"
    taken.add(stem.casefold())
    return stem


def document_name(stem: str) -> str:
    """The inverse of `file_stem`."""

    def unescaped(found: re.Match[str]) -> str:
        text = unquote(found[0].replace("~", "%"))
        return found[0] if "\ufffd" in text or "\0" in text else text

    return _ESCAPES.sub(unescaped, stem)
