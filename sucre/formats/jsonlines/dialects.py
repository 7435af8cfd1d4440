"""How each system's JSON holds a document's words, and what the numbers of its mentions count."""

from functools import partial
from itertools import accumulate, chain, pairwise
from typing import Any

import numpy as np

from sucre.corpus.document import Span
from sucre.corpus.table import objects
from sucre.formats.conll2012.names import part_name
from sucre.formats.jsonlines.layout import GOLD_KEYS, PREDICTED_KEYS, is_list_of, whole_numbers
from sucre.formats.jsonlines.records import Record
from sucre.formats.jsonlines.segmentation import join_pieces, word_offsets
from sucre.formats.jsonlines.text import BrokenMentionError, Text, covered_words, mention_range

_SPECIAL_PIECES = ("[CLS]", "[SEP]", "<s>", "</s>")
_PIECE_KEYS = (
    *("subtoken_map", "sentence_map", "tokens"),
    *("constituents", "ner", "pronouns", "top_spans", "head_scores"),
)
"""The keys that describe word pieces, or count them."""
_SPEAKER_TYPES = (str, int, type(None))


def holds_corpus_document(values: dict[str, Any]) -> bool:
    """Whether an object has words or entities, as a dialect does, and so is no mere record."""
    lists = ("sentences", "cased_words", "tokens", "document", "text")
    has_words = any(isinstance(values.get(key), list) for key in lists)
    return has_words or bool(values.keys() & {*GOLD_KEYS, *PREDICTED_KEYS})


def read_text(record: Record) -> Text:
    """By the dialect that the record's keys show."""
    values = record.values
    if "sentences" in values:
        sentences = _sentences(record)
        if "subtoken_map" in values or sentences[0][:1] + sentences[0][-1:] == ["[CLS]", "[SEP]"]:
            return _word_pieces(record, sentences)
        return (_preco if "mention_clusters" in values else _e2e)(record, sentences)
    if "cased_words" in values:
        return _wl_coref(record)
    for key in ("tokens", "document", "text"):
        if isinstance(values.get(key), list):
            return _tokens(record, key)
    if isinstance(values.get("text"), str) and values.keys() & {*GOLD_KEYS, *PREDICTED_KEYS}:
        return _running_text(record)
    raise record.error(
        'a document needs "sentences", like [["It", "rains"]], or "tokens", or "text" with '
        f'"clusters"; this one has: {", ".join(values)[:200] or "no keys"}. For records of '
        "running text, name their field with --text-field"
    )


def _sentences(record: Record) -> list[list[str]]:
    sentences: list[list[str]] = record.values["sentences"]
    if not is_list_of(sentences, list):
        raise record.error('"sentences" must be lists of words, like [["It", "rains"]]')
    for number, sentence in enumerate(sentences, 1):
        if not is_list_of(sentence, str) or "" in sentence:
            raise record.error(f"sentence {number} has a word that is empty or not a string")
    return sentences or [[]]


def _words(record: Record, key: str) -> list[str]:
    words: list[str] = record.values[key]
    if not is_list_of(words, str) or "" in words:
        raise record.error(f'{key} must be a list of words, like ["It", "rains"], none empty')
    return words


def _column(record: Record, key: str, size: int, *types: type) -> list[Any] | None:
    """The values of an optional key that has one for each word or word piece."""
    values: list[Any] | None = whole_numbers(record.values.get(key))
    if values is not None and not (is_list_of(values, *types) and len(values) == size):
        kind = "string" if types[0] is str else "whole number"
        raise record.error(f"{key} must be a list with a {kind} for each of the {size:,} tokens")
    return values


def _speakers(record: Record, sizes: list[int]) -> tuple[list[Any] | None, str]:
    """Each word's speaker, and the shape of `speakers` as `JsonLayout` names it."""
    if not (given := record.values.get("speakers")):
        return None, "nested"
    if is_list_of(given, list) and list(map(len, given)) == sizes:
        if is_list_of(flat := list(chain.from_iterable(given)), *_SPEAKER_TYPES):
            return flat, "nested"
    elif is_list_of(given, *_SPEAKER_TYPES) and len(given) == len(sizes):
        return np.repeat(objects(given), sizes).tolist(), "sentence"
    elif is_list_of(given, *_SPEAKER_TYPES) and len(given) == sum(sizes):
        return given, "word"
    raise record.error(
        f"speakers must be shaped like sentences, or be a name for each of the {sum(sizes):,} "
        f"words or of the {len(sizes):,} sentences"
    )


def _e2e(record: Record, sentences: list[list[str]]) -> Text:
    """A mention is its first and last word, counted through the document."""
    sizes = list(map(len, sentences))
    labels, span = np.repeat(np.arange(len(sizes)), sizes), partial(mention_range, size=sum(sizes))
    strings = list(chain.from_iterable(sentences))
    return Text(strings, labels, span, *_speakers(record, sizes), replaced_keys=None)


def _preco(record: Record, sentences: list[list[str]]) -> Text:
    """A mention is [sentence, first word, last word + 1]. A blank sentence ends a paragraph."""
    blank = [not "".join(sentence).strip() for sentence in sentences]
    kept = [[] if is_blank else each for each, is_blank in zip(sentences, blank, strict=True)]
    starts = [0, *accumulate(map(len, kept))]

    def span(mention: Any) -> Span:
        if not is_list_of(mention, int) or len(mention) != 3 or not 0 <= mention[0] < len(kept):
            raise BrokenMentionError("is not [sentence, first word, last word + 1], from 0")
        first, last = mention_range(mention[1:], len(kept[mention[0]]), exclusive=True)
        return starts[mention[0]] + first, starts[mention[0]] + last

    whole = _e2e(record, sentences)
    rows = np.flatnonzero(~np.repeat(blank, list(map(len, sentences))))
    labels = np.asarray(whole.sentences)[rows]
    return Text(
        list(chain.from_iterable(kept)),
        labels,
        span,
        whole.speakers and objects(whole.speakers)[rows].tolist(),
        paragraphs=np.cumsum(blank)[labels].tolist(),
        name=record.values.get("id"),
    )


def _word_pieces(record: Record, segments: list[list[str]]) -> Text:
    """SpanBERT and coref-hoi: `sentences` are segments of word pieces, which mentions count."""
    text = _e2e(record, segments)
    pieces, size = text.strings, len(text.strings)
    numbers = _column(record, "subtoken_map", size, int) or list(
        accumulate(not piece.startswith("##") for piece in pieces)
    )
    rows = [row for row, piece in enumerate(pieces) if piece not in _SPECIAL_PIECES]
    if any(numbers[a] > numbers[b] for a, b in pairwise(rows)):
        raise record.error("subtoken_map must number the words in order")
    words: dict[int, list[int]] = {}
    for row in rows:
        words.setdefault(numbers[row], []).append(row)
    strings = join_pieces(pieces, words.values())
    if "tokens" in record.values and len(tokens := _words(record, "tokens")) == len(strings):
        strings = tokens  # unlike the pieces, they have no [UNK]
    firsts, lasts = ([each[end] for each in words.values()] for end in (0, -1))
    labels = _column(record, "sentence_map", size, int) or np.asarray(text.sentences).tolist()
    return Text(
        strings,
        [labels[row] for row in firsts],
        lambda mention: covered_words(mention_range(mention, size, "word piece"), firsts, lasts),
        text.speakers and [text.speakers[row] for row in firsts],
        replaced_keys=_PIECE_KEYS,
    )


def _wl_coref(record: Record) -> Text:
    """Flat lists, and mentions whose ends are exclusive."""
    strings, name = _words(record, "cased_words"), record.values.get("document_id")
    size, part = len(strings), record.values.get("part_id")
    tags = {
        "xpos": _column(record, "pos", size, str),
        "deprel": _column(record, "deprel", size, str),
    }
    return Text(
        strings,
        _column(record, "sent_id", size, int, str),
        partial(mention_range, size=size, exclusive=True),
        _column(record, "speaker", size, *_SPEAKER_TYPES),
        name=part_name(name, part) if type(name) is str and type(part) is int else name,
        columns={column: objects(values) for column, values in tags.items() if values},
        heads=_column(record, "head", size, int, type(None)),
        replaced_keys=("document_id", "part_id", "cased_words", "sent_id", "speaker"),
    )


def _tokens(record: Record, key: str) -> Text:
    """One list of words. Only under `text`, where fastcoref returns them, are ends exclusive."""
    strings = _words(record, key)
    span = partial(mention_range, size=len(strings), exclusive=key == "text")
    speakers, _ = _speakers(record, [len(strings)])
    return Text(strings, None, span, speakers, replaced_keys=(key,))


def _running_text(record: Record) -> Text:
    """fastcoref's output, whose mentions count characters."""
    text: str = record.values["text"]
    mentions = [
        mention
        for key in (*GOLD_KEYS, *PREDICTED_KEYS)
        for mention in map(whole_numbers, _flattened(record.values.get(key)))
        if is_list_of(mention, int) and len(mention) == 2
    ]
    if not _count_characters(text, mentions, _flattened(record.values.get("clusters_strings"))):
        raise record.error(
            'the mentions do not fit "text" as [first character, last character + 1]; '
            'if they count words, give those as "tokens"'
        )
    firsts, ends = word_offsets(text, chain.from_iterable(mentions))
    lasts = [end - 1 for end in ends]
    return Text(
        [text[first:end] for first, end in zip(firsts, ends, strict=True)],
        None,
        lambda mention: covered_words(
            mention_range(mention, len(text), "character", True), firsts, lasts
        ),
        columns={"space_after": np.array([not text[end : end + 1].strip() for end in ends])},
    )


def _flattened(clusters: Any) -> list[Any]:
    return list(chain.from_iterable(clusters)) if is_list_of(clusters, list) else []


def _count_characters(text: str, mentions: list[list[int]], strings: list[Any]) -> bool:
    """Whether the mentions cut these strings out of the text or, with none, mostly whole words."""
    if len(strings) == len(mentions):
        return [text[start:stop] for start, stop in mentions] == strings
    starts, stops = map(set, word_offsets(text, ()))
    fitting = sum(start in starts and stop in stops for start, stop in mentions)
    is_spaced = 20 * text.count(" ") > len(text)  # Chinese gives no evidence either way
    return 2 * fitting >= len(mentions) or not is_spaced
