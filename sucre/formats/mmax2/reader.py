"""Read an MMAX2 project: its words, and each level's markables with their sets and pointers."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from sucre.corpus.document import Document, Span
from sucre.corpus.errors import FileError, SucreError
from sucre.formats.mmax2.project import Level, Project
from sucre.formats.source import Source
from sucre.formats.standoff.annotations import Annotations, Range, Relation, TextSpan, Token
from sucre.formats.standoff.document import build_document
from sucre.formats.standoff.files import MMAX2
from sucre.formats.standoff.vocabulary import likelihood_of, link_type, means_identity
from sucre.formats.standoff.xml import Element, named, read_xml

_SET, _POINTER = "markable_set", "markable_pointer"
_BY_VALUE = {_SET: re.compile(r"set_\d+"), _POINTER: re.compile(r"(?:[^:;]+:)?markable_\S+")}
_SET_NAME = re.compile(r".*(set|class|chain|group)")
_UNSET = ("", "empty", "none", "not_set", "unmarked")
_SENTENCES, _PARAGRAPHS = re.compile("sentence|^sent$|utterance"), re.compile("paragraph")


def read_mmax2(source: Source) -> Iterator[Document]:
    project = Project(source)
    words = _Words(project.words())
    annotations = Annotations(words.text, tokens=words.tokens, has_running_text=False)
    levels = {level: named(read_xml(level.markables), "markable") for level in project.levels()}
    ids = {(level.name, each.get("id")) for level, some in levels.items() for each in some}
    for level, markables in levels.items():
        spans = dict(_spans(source, level, markables, words))
        extents = [(each.ranges[0][0], each.ranges[-1][1]) for each in spans.values()]
        if _SENTENCES.search(level.name.lower()) and not annotations.sentences:
            annotations.sentences = extents
        elif _PARAGRAPHS.search(level.name.lower()):
            annotations.paragraphs = extents
        else:
            annotations.spans.update(spans.items())
            annotations.relations += _relations(source, level, markables, ids)
    yield from build_document(replace(source, path=words.path), annotations, MMAX2)


class _Words:
    """The base data. MMAX2 has no running text, so the words are joined by spaces."""

    def __init__(self, path: Path) -> None:
        self.path, self.tokens, self._rows = path, list[Token](), dict[str, int]()
        strings, start = [], 0
        for row, word in enumerate(named(read_xml(path), "word")):
            if self._rows.setdefault(id_ := word.get("id", ""), row) != row:
                raise FileError(path, word.sourceline, f"two words have the id '{id_[:40]}'")
            strings.append(" ".join("".join(word.itertext()).split()) or "_")
            self.tokens.append(Token((start, start + len(strings[-1])), word.sourceline))
            start += len(strings[-1]) + 1
        if not strings:
            raise SucreError(f"{path}: it has no <word> elements")
        self.text = " ".join(strings)

    def ranges(self, span: str) -> tuple[Range, ...]:
        """Of a span such as `word_1..word_3,word_7`. None at all if a part is no range of words."""
        parts = [self._part(each) for each in span.split(",")]
        found = sorted(filter(None, parts)) if all(parts) else []
        return tuple((self.tokens[a].range[0], self.tokens[b].range[1]) for a, b in found)

    def _part(self, text: str) -> Span | None:
        start, _, stop = map(str.strip, text.partition(".."))
        first = self._rows.get(start)
        last = self._rows.get(stop or start, self._rows.get(f"word_{stop}"))
        return None if first is None or last is None or first > last else (first, last)


def _spans(
    source: Source, level: Level, markables: list[Element], words: _Words
) -> Iterator[tuple[tuple[str, str], TextSpan]]:
    path, likelihood, seen = level.markables, likelihood_of(level.name), set()
    for markable in markables:
        line, span = markable.sourceline, markable.get("span", "")
        if (id_ := markable.get("id", f"line {line}")) in seen:
            raise FileError(path, line, f"two markables have the id '{id_[:40]}'")
        seen.add(id_)
        if ranges := words.ranges(span):
            yield (level.name, id_), TextSpan(level.name, ranges, likelihood, line, path)
        else:
            cause = f"the span '{span[:60]}' is no range of the words in {words.path.name}"
            source.broken.append(FileError(path, line, cause))


def _kinds(level: Level, markables: list[Element]) -> dict[str, str]:
    """The attributes that are sets or pointers: by the scheme, or else by their values."""
    declared = named(read_xml(level.scheme), "attribute") if level.scheme else []
    kinds = {each.get("name", "").lower(): each.get("type", "") for each in declared}
    for markable in markables:
        for name, value in markable.items():
            if (name := name.lower()) not in kinds and name not in ("id", "span"):
                if kind := next((k for k, form in _BY_VALUE.items() if form.match(value)), None):
                    kinds[name] = kind
                elif _SET_NAME.fullmatch(name) and means_identity(name):
                    kinds[name] = _SET
    return {name: kind for name, kind in kinds.items() if kind in _BY_VALUE}


def _relations(
    source: Source, level: Level, markables: list[Element], ids: set[tuple[str, str]]
) -> Iterator[Relation]:
    """A pointer is named with its markable's `type`, by which some schemes mark bridging."""
    kinds, sets = _kinds(level, markables), defaultdict(list)
    for markable in markables:
        key = level.name, markable.get("id", f"line {markable.sourceline}")
        values = {n.lower(): v.strip() for n, v in markable.items() if v.lower() not in _UNSET}
        for name in [each for each in values if each in kinds]:
            if kinds[name] == _SET:
                sets[name, values[name]].append(key)
                continue
            targets = [each.strip().rpartition(":") for each in values[name].split(";") if each]
            label = "split" if targets[1:] else values.get("type") or values.get(f"{name}_type")
            type_ = f"{name}:{label}" if label else name
            for other_level, _, id_ in targets:
                if (target := (other_level or level.name, id_)) in ids:
                    yield Relation(type_, (key, target), _is_identity(level, type_))
                else:
                    cause = f"{name} points at '{id_[:40]}', but no markable has that id"
                    source.broken.append(FileError(level.markables, markable.sourceline, cause))
    names = [name for name, kind in kinds.items() if kind == _SET]
    for (name, _), members in sets.items():
        is_identity = _is_identity(level, name) or (
            means_identity(level.name) and link_type(name, None, names)[1]
        )
        yield Relation(name, tuple(members), is_identity)


def _is_identity(level: Level, type_: str) -> bool:
    return link_type(level.name, type_)[1]
