"""Write CorefUD CoNLL-U: in the form that a document was read in, or else the standard one."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import TextIO

import numpy as np

from sucre.corpus.document import NO_ROW, Document, Markable, markable_table
from sucre.corpus.table import objects
from sucre.corpus.zeros import empty_nodes
from sucre.formats.brackets import place_markables
from sucre.formats.conllu.clusters import read_clusters, without_clusters
from sucre.formats.conllu.entity_ids import EntityIds
from sucre.formats.conllu.entity_notation import EntityNotation, standard_header
from sucre.formats.conllu.extensions import with_extensions
from sucre.formats.conllu.layout import Layout
from sucre.formats.conllu.lines import (
    COLUMN_NAMES,
    COLUMNS_KEY,
    ENTITY_LINKS,
    HEADER_KEY,
    comment_key,
    comment_values,
    insert_item,
    with_comment,
    word_ids,
)
from sucre.formats.conllu.plus import as_plus_rows, kept_column
from sucre.formats.conllu.standard import SentenceComments, keeps_own_form, with_valid_rows
from sucre.formats.conllu.token_ranges import with_token_ranges
from sucre.formats.conllu.universal_anaphora import read_identity, write_identity
from sucre.formats.multiword import multiword_tokens
from sucre.formats.round_trip import ReportLoss
from sucre.formats.rows import head_numbers, known_lemmas, to_cells, word_flags


def write_conllu(documents: Iterable[Document], out: TextIO, report_loss: ReportLoss) -> None:
    writer = _Writer(report_loss)
    for document in documents:
        comments, rows = writer.lines(with_token_ranges(document))
        for lines, (start, stop) in zip(
            comments, pairwise(document.sentence_bounds()), strict=True
        ):
            out.write("\n".join([*lines, *rows[start:stop], "\n"]))


class _Writer:
    """Remembers what holds for the whole file: the ids in use, and the headers in force."""

    def __init__(self, report_loss: ReportLoss) -> None:
        self._report_loss = report_loss
        self._ids, self._sentences = EntityIds(), SentenceComments()
        self._header: str | None = None
        self._columns: str | None = None

    def lines(self, document: Document) -> tuple[list[list[str]], list[str]]:
        """Each sentence's comments, and each word's rows."""
        document = _with_unattached_zeros(document)
        layout, own_form = Layout.of(document), keeps_own_form(document)
        if layout.clusters and not (own_form and _clusters_agree(document)):
            words = document.words.with_columns(misc=without_clusters(document.words["misc"]))
            document, layout = replace(document, words=words), replace(layout, clusters=False)
        if own_form:
            document = with_extensions(document, {}, [])
            comments = list(_comments(document))
            self._sentences.skip(document)
        else:
            document, layout = with_valid_rows(document), Layout(layout.header)
            comments = self._sentences.complete(document, list(_comments(document)))
        own_header = layout.header if own_form else None
        header = own_header or standard_header(layout.header, self._header)
        ids = self._ids.assign(document, layout.header, bool(own_header))
        values = {}
        if not (layout.clusters or layout.has_identity):
            values = self._entity_values(document, EntityNotation(header), ids, bool(own_header))
        rows = _rows(document, self._misc(document, values))
        if names := layout.column_names:
            own = _anaphora_columns(document, names, ids) if layout.has_identity else {}
            rows = list(as_plus_rows(document, rows, names, own))
        if comments:
            needs_header = bool(values) and (header != self._header or not own_header)
            first = [line for line in comments[0] if comment_key(line) != COLUMNS_KEY]
            first = _with_document_comments(document, first)
            if needs_header or HEADER_KEY in comment_values(first):
                first, self._header = with_comment(first, HEADER_KEY, header, 1), header
            comments[0] = self._columns_line(comments[0] if own_form else [], layout) + first
        return comments, rows

    def _columns_line(self, own_comments: list[str], layout: Layout) -> list[str]:
        """The comment `global.columns`, if the document had it or the columns change here."""
        stated = [line for line in own_comments if comment_key(line) == COLUMNS_KEY]
        changes, self._columns = layout.columns != self._columns, layout.columns
        return stated or [f"# {COLUMNS_KEY} = {layout.columns or ' '.join(COLUMN_NAMES)}"] * changes

    def _entity_values(
        self, document: Document, notation: EntityNotation, ids: list[str], is_own: bool
    ) -> dict[int, str]:
        """The `Entity=` value of each word that has one. `is_own` if it was read in `notation`."""
        markables, sentences = document.markables, document.words["sentence"]
        heads, attributes = markables["head"], markables["attributes"]
        unwritable: dict[int, str] = {}
        sources = [None] * len(sentences)
        if is_own:
            heads = np.where(markables["head_given"].astype(bool), heads, NO_ROW)
            sources = document.words["other_columns"].tolist()
        elif ids:
            attributes = notation.fitted(markables)
            crossing = np.flatnonzero(sentences[markables["begin"]] != sentences[markables["end"]])
            unwritable = dict.fromkeys(crossing.tolist(), "runs past the end of its sentence")
        mentions = [
            notation.mention(entity, document.spans(row), int(heads[row]), attributes[row])
            for row, entity in enumerate(ids)
        ]
        placed = place_markables(document, mentions, unwritable, self._report_loss)
        return {word: notation.write(brackets, sources[word]) for word, brackets in placed.items()}

    def _misc(self, document: Document, entity_values: dict[int, str]) -> list[str]:
        no_space = ~word_flags(document, "space_after", True)
        # A multiword token's own row says what follows it.
        in_token = np.zeros(len(no_space), dtype=bool)
        for token in multiword_tokens(document.words):
            in_token[token.first : token.last + 1] = True
        cells = []
        for word, text in enumerate(to_cells(document.words["misc"], "")):
            items = text.split("|") if text else []
            if not in_token[word] and no_space[word] != ("SpaceAfter=No" in items):
                items = [item for item in items if not item.startswith("SpaceAfter=")]
                if no_space[word]:
                    insert_item(items, "SpaceAfter=No")
            if entity_values and "<" in text:
                rename = self._ids.rename_links
                items = [rename(item) if item.startswith(ENTITY_LINKS) else item for item in items]
            if word in entity_values:
                insert_item(items, f"Entity={entity_values[word]}")
            cells.append("|".join(items) or "_")
        return cells


def _with_unattached_zeros(document: Document) -> Document:
    """CoNLL-U has the syntax of an empty node in DEPS alone."""
    words = document.words
    attached = empty_nodes(words) & (words["governor"] != NO_ROW)
    if not attached.any():
        return document
    governors = np.where(attached, NO_ROW, words["governor"])
    labels = np.where(attached, objects([None]), words["deprel"])
    return replace(document, words=words.with_columns(governor=governors, deprel=labels))


def _clusters_agree(document: Document) -> bool:
    return _are_its_markables(read_clusters(document.words, lambda word, cause: None), document)


def _anaphora_columns(document: Document, names: list[str], ids: list[str]) -> dict[str, list[str]]:
    """New cells for Universal Anaphora's columns, unless the file's own still hold."""
    overt = ~word_flags(document, "empty", False)
    kept = kept_column(document.words["other_columns"], names, "IDENTITY")
    read, _ = read_identity(kept, np.flatnonzero(overt).tolist(), lambda word, cause: None)
    if _are_its_markables(read, document):
        return {}
    # The other columns refer to the file's own markables.
    blank = {name: ["_"] * len(kept) for name in names if name not in COLUMN_NAMES}
    return blank | {"IDENTITY": write_identity(document, ids, np.cumsum(overt).tolist())}


def _are_its_markables(read: Iterable[Markable], document: Document) -> bool:
    """Whether the markables that were read from its source are still those of the tables."""
    source, stored = markable_table(read), document.markables
    return (
        len(source) == len(stored)
        and all(
            (source[name] == stored[name]).all() for name in ("begin", "end", "entity", "parts")
        )
        and bool((source["head"] == stored["head"])[source["head_given"]].all())
    )


def _rows(document: Document, misc: list[str]) -> list[str]:
    words = document.words
    values = [
        *(words["string"], known_lemmas(document), words["upos"], words["xpos"], words["feats"]),
        *(head_numbers(document), words["deprel"], words["deps"]),
    ]
    ids = word_ids(words["sentence"], word_flags(document, "empty", False))
    rows = map("\t".join, zip(ids, *map(to_cells, values), misc, strict=True))
    return [
        f"{token}\n{row}" if token else row
        for token, row in zip(words["multiword"], rows, strict=True)
    ]


def _comments(document: Document) -> Iterator[list[str]]:
    """Each sentence's comments, updated from its columns."""
    sentences, native = document.sentences, document.features.get("format") == "conllu"
    paragraphs, stored = sentences["paragraph"], sentences["comments"]
    names, speakers, addressees = sentences["name"], sentences["speaker"], sentences["addressee"]
    paragraph_names = document.paragraphs["name"]
    for row, paragraph in enumerate(paragraphs):
        lines = stored[row].split("\n") if stored[row] else []
        begins = paragraph != paragraphs[row - 1] if row else not native
        place = sum(line.startswith("# sucre::") for line in lines)
        if begins and paragraph_names[paragraph]:
            lines = with_comment(lines, "newpar id", paragraph_names[paragraph], place)
        elif begins and not {"newpar", "newpar id"} & comment_values(lines).keys():
            lines.insert(place, "# newpar")
        lines = with_comment(lines, "sent_id", names[row])
        lines = with_comment(lines, "speaker", speakers[row])
        yield with_comment(lines, "addressee", addressees[row])


def _with_document_comments(document: Document, lines: list[str]) -> list[str]:
    # The CorefUD scorer refuses a response that names a document which the key leaves unnamed.
    if "newdoc" not in comment_values(lines):
        lines = with_comment(lines, "newdoc id", document.name, 0)
    return with_comment(lines, "meta::genre", document.features.get("genre"), 1)
