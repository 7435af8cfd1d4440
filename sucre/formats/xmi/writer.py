"""Write UIMA XMI for INCEpTION: DKPro's tokens, sentences, tags and chain layer."""

import re
from itertools import groupby
from typing import Any

from sucre.corpus.document import NO_ROW, Document
from sucre.formats.multiword import multiword_tokens
from sucre.formats.rows import known_lemmas
from sucre.formats.standoff import dkpro
from sucre.formats.standoff.annotations import Range
from sucre.formats.standoff.files import TYPE_SYSTEM, XMI
from sucre.formats.standoff.names import file_stem
from sucre.formats.standoff.output import Chain
from sucre.formats.standoff.spelling import Spelling

_METADATA_TEXTS = ("documentTitle", "documentId", "documentUri", "collectionId", "documentBaseUri")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _xml_text(text: str) -> str:
    """With a space for each character that XML 1.0 forbids, so that the offsets hold."""
    return _NOT_IN_XML.sub(" ", text)


class XmiWriter:
    format, configuration_file, holds_discontinuous = XMI, TYPE_SYSTEM, False

    def __init__(self) -> None:
        from cassis import load_dkpro_core_typesystem

        self._types = types = load_dkpro_core_typesystem()
        if not types.contains_type(dkpro.METADATA):  # the copy that cassis ships lacks it
            metadata = types.create_type(dkpro.METADATA, "uima.tcas.DocumentAnnotation")
            for feature in _METADATA_TEXTS:
                types.create_feature(metadata, feature, "uima.cas.String")
            types.create_feature(metadata, "isLastSegment", "uima.cas.Boolean")

    def files(self, document: Document, spelling: Spelling, chains: list[Chain]) -> dict[str, str]:
        from cassis import Cas

        self._cas = cas = Cas(self._types)
        cas.sofa_string, cas.sofa_mime = _xml_text(spelling.text), "text"
        self._add(
            dkpro.METADATA,
            (0, len(spelling.text)),
            language=document.features.get("language") or "x-unspecified",
            documentId=document.name,
            documentTitle=f"{file_stem(document.name, set())}.xmi",
        )
        self._add_segments(document, spelling)
        self._add_dependencies(document, self._add_tokens(document, spelling))
        for chain in chains:
            following = None
            for _, (range_,) in reversed(chain):
                following = self._add(dkpro.LINK, range_, next=following)
            cas.add(self._types.get_type(dkpro.CHAIN)(first=following))
        return {".xmi": cas.to_xmi(pretty_print=True)}

    def configuration(self) -> str:
        return str(self._types.to_xml())

    def _add(self, type_name: str, range_: Range, **features: Any) -> Any:
        values = {k: _xml_text(v) if isinstance(v, str) else v for k, v in features.items()}
        annotation = self._types.get_type(type_name)(begin=range_[0], end=range_[1], **values)
        self._cas.add(annotation)
        return annotation

    def _add_segments(self, document: Document, spelling: Spelling) -> None:
        """INCEpTION wants each to begin and end with a token."""
        sentences, ranges = document.words["sentence"], spelling.ranges
        paragraphs = document.sentences["paragraph"][sentences]
        for type_name, numbers in ((dkpro.PARAGRAPH, paragraphs), (dkpro.SENTENCE, sentences)):
            for _, group in groupby(ranges, numbers.__getitem__):
                rows = list(group)
                self._add(type_name, (ranges[rows[0]][0], ranges[rows[-1]][1]))
        for first, last, form, _ in multiword_tokens(document.words):
            for range_ in spelling.ranges_of([(first, last)]):
                self._add(dkpro.SURFACE_FORM, range_, value=form)

    def _add_tokens(self, document: Document, spelling: Spelling) -> dict[int, Any]:
        """By the rows of their words. Words that share their characters get one bare token."""
        words = document.words.with_columns(lemma=known_lemmas(document))
        columns = {c: words[c] for each in dkpro.WORD_COLUMNS.values() for c in each.values()}
        tokens: dict[int, Any] = {}
        for range_, (row, *others) in groupby(spelling.ranges, spelling.ranges.__getitem__):
            token = self._add(dkpro.TOKEN, range_)
            if others:
                continue
            tokens[row] = token
            is_spelt = columns["string"][row] == spelling.text[slice(*range_)]
            for feature, type_name in dkpro.TOKEN_FEATURES.items():
                values = {f: columns[c][row] for f, c in dkpro.WORD_COLUMNS[type_name].items()}
                if any(values.values()) and not (type_name == dkpro.TOKEN_FORM and is_spelt):
                    token[feature] = self._add(type_name, range_, **values)
        return tokens

    def _add_dependencies(self, document: Document, tokens: dict[int, Any]) -> None:
        """In DKPro a root governs itself."""
        governors, relations = document.words["governor"].tolist(), document.words["deprel"]
        for row, token in tokens.items():
            governor = row if governors[row] == NO_ROW and relations[row] else governors[row]
            if governor in tokens:
                self._add(
                    dkpro.DEPENDENCY,
                    (token.begin, token.end),
                    Governor=tokens[governor],
                    Dependent=token,
                    DependencyType=relations[row],
                    flavor="basic",
                )
