"""The space that `suggest` searches: expressions that are composed from parts of the language.

A *path* leads from a markable to a word, and an *attribute* reads that word. Each such property is
then read of one markable, compared across both, looked for between them, or sought in an entity.
Relations, morphological features and values are the corpus's own, so no language is built in.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from sucre.analysis.discovery.classes import label
from sucre.corpus.columns import UserColumns
from sucre.corpus.document import Document
from sucre.corpus.table import Array
from sucre.fdl.program import Program

_RELATIONS, _MORPHOLOGY, _VALUES = 8, 6, 4
"""How many of the commonest are tried."""

_ENDS = {"antecedent": "m1", "anaphor": "m2"}


class Expression(NamedTuple):
    name: str
    source: str


class Part(NamedTuple):
    """An expression with `@` in place of the word or markable that it is of."""

    name: str
    form: str
    kind: str = "category"

    def of(self, subject: str) -> str:
        """Quotations are left alone, and `m1.head` is shortened to `m1h`."""

        def replace(found: re.Match[str]) -> str:
            short = subject in ("m1", "m2", "m") and found[1]
            return f"{subject}{found[1][0]}" if short else found[0].replace("@", subject, 1)

        return re.sub(
            r'"(?:\\.|[^"\\])*"|@(?:\.(head|begin|end|all)\b)?',
            lambda found: found[0] if found[0][0] == '"' else replace(found),
            self.form,
        )

    def then(self, inner: "Part") -> "Part":
        return Part(joined(self.name, inner.name), inner.of(self.form), inner.kind)


def joined(*words: object) -> str:
    """A name for a feature, made of any words."""
    return re.sub(r"[\W_]+", "_", "_".join(map(str, words))).strip("_").lower()


_HEAD = Part("head", "@.head")
_WORD_PATHS = (
    Part("first_word", "@.begin"),
    Part("last_word", "@.end"),
    Part("word_before", "@.begin.previous"),
    Part("word_after", "@.end.next"),
    Part("governor", "@.head.governor"),
    Part("grandparent", "@.head.governor.governor"),
    Part("clause", "@.head.clause"),
    Part("clause_subject", "@.head.clause.subject"),
    Part("previous_markable", "@.previous.head"),
)
_FORM, _LEMMA = Part("form", "lower(@)", "text"), Part("lemma", "lower(@.lemma)", "text")
_TAGS = ("pos", "deprel", "type", "number", "gender")
_OF_HEADS = ("xpos", "case", "natural_gender", "ner", "name_part")
_OF_MARKABLES = (
    Part("text", "lower(text(@))", "text"),
    Part("name", "@.alias", "text"),
    Part("speaker", "@.sentence.speaker", "text"),
    Part("role", "@.syntactic_role"),
    Part("class", "@.semantic_class"),
    Part("name_type", "@.named_entity"),
    Part("length", "@.words", "number"),
    Part("position", "@.begin.position", "number"),
    Part("depth", "count(@.head.ancestors)", "number"),
    Part("dependents", "count(@.head.dependents)", "number"),
    Part("inner_markables", "count(@.markables)", "number"),
    Part("head_frequency", "count(d.all[w.lemma == @.head.lemma])", "number"),
)
_ORDINALS = {"markable": "@.mrknum", "word": "@.head.wrdnum", "paragraph": "@.parnum"}
_ORDINALS |= {"sentence": "@.stcnum", "turn": "@.head.quotation"}
_OF_PAIRS = ("contains", "dominates", "c_commands")
_SYMMETRIC = ("path", "path_length", "alias")
_OF_TEXTS = ("edit_distance", "substring_match")


def _commonest(values: Iterable[object], count: int) -> list[str]:
    counts = Counter(value for value in values if isinstance(value, str) and value.isprintable())
    return [value for value, _ in counts.most_common(count)]


def _columns(user_columns: UserColumns, program: Program, level: str) -> list[Part]:
    """The user's own columns and atomic features."""
    named: dict[str, str] = {each.name: each.kind for each in user_columns.get(level, ())}
    named |= {each.name: each.kind for each in program.at(level)}
    return [Part(name, f"@.{name}", kind) for name, kind in named.items()]


class Grammar:
    def __init__(
        self, documents: Sequence[Document], user_columns: UserColumns, program: Program
    ) -> None:
        self._documents, self._link_columns = documents, user_columns.get("link", ())
        relations = _commonest(self._of_heads("deprel", of_dependents=True), _RELATIONS + 1)
        self._dependents = [
            Part(each, f"@.head.dependents[w.deprel == {label(each)}]")
            for each in relations
            if each != "punct"
        ]
        self._paths = [
            *_WORD_PATHS,
            *(Part(each.name, f"first({each.form})") for each in self._dependents),
        ]
        cells = (cell for cell in self._of_heads("feats") if cell)
        morphology = (each.partition("=")[0] for cell in cells for each in cell.split("|"))
        self._of_words = [
            *(_FORM, _LEMMA, Part("person", "@.person", "number")),
            *(Part(name, f"@.{name}") for name in _TAGS),
        ]
        self._of_markables = [
            *_OF_MARKABLES,
            *map(_HEAD.then, self._of_words),
            *(_HEAD.then(Part(name, f"@.{name}")) for name in _OF_HEADS),
            *(_HEAD.then(Part(n, f"@.feats.{n}")) for n in _commonest(morphology, _MORPHOLOGY)),
            *map(_HEAD.then, _columns(user_columns, program, "word")),
            *_columns(user_columns, program, "markable"),
        ]

    def expressions(self, of_entities: bool) -> Iterator[Expression]:
        """Some may not compile or never vary, which the search finds out."""
        properties = [*self._of_markables, *self._through_paths()]
        yield from (each for part in properties for each in self._read_and_compare(part))
        yield from self._pairs_of_values()
        yield from self._overlaps()
        yield from self._structure()
        yield from self._rivals()
        if of_entities:
            yield from self._entities()

    def _of_heads(self, column: str, of_dependents: bool = False) -> Iterator[str | None]:
        for document in self._documents:
            rows: Array = document.markables["head"]
            if of_dependents:
                rows = np.isin(document.words["governor"], rows)
            yield from document.words[column][rows]

    def _through_paths(self) -> Iterator[Part]:
        yield from (path.then(each) for path, each in product(self._paths, self._of_words))
        for each in self._dependents:
            yield Part(joined("has", each.name), f"any({each.form})", "boolean")
        yield _HEAD.then(Part("stem", "prefix(lower(@), 4)", "text"))
        yield _HEAD.then(Part("ending", "suffix(lower(@), 3)", "text"))

    @staticmethod
    def _read_and_compare(part: Part) -> Iterator[Expression]:
        first, second = part.of("m1"), part.of("m2")
        for end, source in zip(_ENDS, (first, second), strict=True):
            yield Expression(joined(end, part.name), source)
            if part.kind == "text":  # a model learns more of its commonest values this way
                yield Expression(joined(end, "common", part.name), f"category({source})")
        yield Expression(joined("same", part.name), f"{first} == {second}")
        if part.kind == "number":
            yield Expression(joined(part.name, "difference"), f"{second} - {first}")

    def _pairs_of_values(self) -> Iterator[Expression]:
        """As text, so that the model learns which values go together."""
        strings = [each for each in self._of_markables if each.kind in ("text", "category")]
        lemma = _HEAD.then(_LEMMA)
        pairs = [(each, each) for each in strings]
        pairs += [pair for each in strings for pair in ((lemma, each), (each, lemma))]
        for ours, theirs in pairs:
            name = (ours.name, "pair") if ours is theirs else (ours.name, "before", theirs.name)
            source = f'{ours.of("m1")} + " " + {theirs.of("m2")}'
            yield Expression(joined(*name), source)
            if ours is theirs:
                yield Expression(joined("common", *name), f"category({source})")

    def _overlaps(self) -> Iterator[Expression]:
        """What the words of the two markables, or those around them, have in common."""
        tags = _commonest(self._of_heads("pos", of_dependents=True), _VALUES + 2)
        sets = [
            *(Part("words", "@.all"), Part("dependents", "@.head.dependents")),
            *(Part(joined(tag, "words"), f"@.all[w.pos == {label(tag)}]") for tag in tags),
            Part("content_words", "@.all[w.pos in [pos.N, pos.ADJ, pos.NUM, pos.V]]"),
            Part("sentence_nouns", "@.sentence.all[w.pos == pos.N]"),
            *self._dependents,
        ]
        for each in sets:
            first, second = (f"{each.of(end)}.lemma" for end in _ENDS.values())
            yield Expression(joined("shared", each.name), f"seqmatch({first}, {second})")
            for (end, own), other in zip(_ENDS.items(), ("m2", "m1"), strict=True):
                yield Expression(
                    joined(each.name, "only_in", end),
                    f"count({each.of(own)}[!(w.lemma in {other}a.lemma)])",
                )
                source = f"{other}h.lemma in {each.of(own)}.lemma"
                yield Expression(joined("other_head_in", end, each.name), source)
        for name, part in product(_OF_TEXTS, (_HEAD.then(_LEMMA), _OF_MARKABLES[0])):
            yield Expression(joined(part.name, name), f"{name}({part.of('m1')}, {part.of('m2')})")

    def _structure(self) -> Iterator[Expression]:
        """How the two markables stand to each other in the text and the tree."""
        for name, form in _ORDINALS.items():
            part = Part(name, form)
            yield Expression(joined(name, "distance"), f"{part.of('m2')} - {part.of('m1')}")
        yield Expression("word_gap", "m2b.wrdnum - m1e.wrdnum")
        yield from (Expression(f"link_{name}", f"{name}(m1, m2)") for name in _SYMMETRIC)
        yield Expression("head_relation", "word_relation(m1h, m2h)")
        for name, (end, ends) in product(_OF_PAIRS, zip(_ENDS, ("m1, m2", "m2, m1"), strict=True)):
            yield Expression(joined(end, name), f"{name}({ends})")
        for path in self._paths:
            first, second = path.of("m1"), path.of("m2")
            yield Expression(joined("share", path.name), f"{first} == {second}")
            yield Expression(joined("antecedent_is", path.name), f"{second} == m1h")
            yield Expression(joined("anaphor_is", path.name), f"{first} == m2h")
        for ours, theirs in (("speaker", "addressee"), ("addressee", "speaker")):
            source = f"m1.sentence.{ours} == m2.sentence.{theirs}"
            yield Expression(joined(ours, "becomes", theirs), source)
        yield Expression("genre", "d.genre")
        yield from (Expression(each.name, f"link.{each.name}") for each in self._link_columns)

    def _tests(self) -> Iterator[Part]:
        """Of a markable: that it has one of the commonest values."""
        for name in ("pos", "deprel", "type"):
            for value in _commonest(self._of_heads(name), _VALUES - 1):
                yield Part(joined(name, value), f"@.head.{name} == {label(value)}")

    def _agreements(self) -> Iterator[Part]:
        """Of a markable: that it is like the anaphor."""
        for name in ("lemma", "number", "gender", "natural_gender", "pos"):
            yield Part(joined("same", name), f"@.head.{name} == m2h.{name}")

    def _rivals(self) -> Iterator[Expression]:
        """The other candidates that stand between the two."""
        tests, agreements = list(self._tests()), list(self._agreements())
        choices = [*zip(tests), *zip(agreements), *product(tests, agreements[1:3])]
        for parts in [*choices, *combinations(agreements[1:], 2)]:
            filters = "".join(f"[{each.of('m')}]" for each in parts)
            name = joined("nearer", *(each.name for each in parts))
            yield Expression(name, f"count(markables_between(m1, m2){filters})")

    def _entities(self) -> Iterator[Expression]:
        yield Expression("entity_size", "count(e1)")
        yield Expression("later_entity_size", "count(e2)")
        for name, form in _ORDINALS.items():
            part = Part(name, form)
            source = f"{part.of('m2')} - {part.of('last(e1)')}"
            yield Expression(joined("entity", name, "distance"), source)
        for test in (*self._tests(), *self._agreements()):
            source = f"count(e1[{test.of('m')}]) / count(e1)"
            yield Expression(joined("entity_share", test.name), source)
        for part in self._of_markables:
            source = f"any(e1[{part.of('m')} == {part.of('m2')}])"
            yield Expression(joined("entity_has_same", part.name), source)
            for end in ("first", "last") * (part.kind == "category"):
                yield Expression(joined("entity", end, part.name), part.of(f"{end}(e1)"))
