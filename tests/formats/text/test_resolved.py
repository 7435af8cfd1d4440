import re
from io import StringIO

import numpy as np
import pytest

from sucre.corpus.document import Markable, markable_table
from sucre.corpus.progress import Progress
from sucre.formats.registry import ReadOptions, read_documents, write_documents
from sucre.formats.text.resolved import resolved_text
from sucre.preprocess.annotators.spacy.pipelines import load_pipeline
from sucre.preprocess.annotators.spacy.text import parse_text
from sucre.preprocess.prepare import describe_markables, prepare
from tests.spacy_pipeline import NAME, needs_spacy


def marked(source):
    """The document of a text whose markables are written as [1 John]."""
    text, opened, spans = "", [], []
    for piece in re.split(r"(\[\d |\])", source):
        if piece.startswith("["):
            opened.append((len(text), piece[1]))
        elif piece == "]":
            spans.append((*opened.pop(), len(text)))
        else:
            text += piece
    document = parse_text(load_pipeline(NAME), text, "text", Progress())
    begins = document.words["begin_char"]
    document.markables = markable_table(
        Markable(np.searchsorted(begins, start), np.searchsorted(begins, stop) - 1, entity=entity)
        for start, entity, stop in spans
    )
    describe_markables(document)
    return document


@needs_spacy
@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("[1 John] sold [1 his] house.", "John sold John's house."),
        ("[1 Mary] won. The cup is [1 hers].", "Mary won. The cup is Mary's."),
        ("[1 Mary] won. I saw [1 her].", "Mary won. I saw Mary."),
        ("[1 The girls] fed [1 their] dog.", "The girls fed the girls' dog."),
        ("[1 The children] fed [1 their] dog.", "The children fed the children's dog."),
        ("[1 James] isn’t in [1 his] room.", "James isn’t in James’s room."),
        ("I met [1 the baker]. [1 He] smiled.", "I met the baker. The baker smiled."),
        ("[1 Children] laugh when [1 they] play.", "Children laugh when children play."),
        (
            "[1 Tom] hugged [2 [1 his] sister]. [3 [2 Her] dog] barked. I fed [3 it].",
            "Tom hugged Tom's sister. Tom's sister's dog barked. I fed Tom's sister's dog.",
        ),
        ("[1 Tom 🎉] hugged [1 his] sister.", "Tom 🎉 hugged Tom's sister."),
        ("[1 John's] dog bit [1 him].", "John's dog bit John."),
        (
            "[1 John] called [2 Rex]. [2 [1 His] dog] came.",
            "John called Rex. Rex came.",
        ),
        (
            "[1 John] ran. [2 [1 His] dog] barked, so we fed [2 it].",
            "John ran. John's dog barked, so we fed John's dog.",
        ),
        ("[1 A man with [1 his] dog] came.", "A man with his dog came."),
        ("[1 John] hurt [1 himself].", "John hurt himself."),
        ("[1 John], [1 who] sang, left.", "John, who sang, left."),
        ("[1 John], [1 the baker], left.", "John, the baker, left."),
        ("[1 John] came. [1 He] is [1 the baker].", "John came. John is the baker."),
        ("[1 He] is [1 John].", "He is John."),
        ("[1 John] said, “[1 I] am here.”", "John said, “I am here.”"),
        ("[1 John] won. [1 He]'s happy.", "John won. John is happy."),
        ("[1 John] won. [1 He]'s been lucky.", "John won. John has been lucky."),
        ("[1 The dogs] won. [1 They]'re fast.", "The dogs won. The dogs are fast."),
        (
            "[1 The man who sold the house] left. [1 He] was sad.",
            "The man who sold the house left. The man was sad.",
        ),
        (
            "[1 John Smith] came. [1 Smith] sat, and [1 Smith] ate. We like [1 him].",
            "John Smith came. Smith sat, and Smith ate. We like John Smith.",
        ),
        ("[1 Ann and Bob] said [1 they] are in.", "Ann and Bob said Ann and Bob are in."),
        ("[1 The team] said [1 they] are in.", "The team said they are in."),
        (
            "[1 John\r\nSmith]  left.\r\n\r\n[1 He] ran",
            "John\r\nSmith  left.\r\n\r\nJohn Smith ran",
        ),
    ],
)
def test_anaphors_are_replaced(source, expected):
    assert resolved_text(marked(source)) == expected


def test_a_corpus_is_written_a_sentence_to_a_line(tmp_path):
    rows = """\
        1 Ann Ann PROPN NNP _ 2 nsubj _ Entity=(e1)
        2 won win VERB VBD _ 0 root _ _

        1-2 She's _ _ _ _ _ _ _ _
        1 She she PRON PRP Person=3|PronType=Prs 3 nsubj _ Entity=(e1)
        2 's be AUX VBZ _ 3 cop _ _
        3 glad glad ADJ JJ _ 0 root _ SpaceAfter=No
        4 . . PUNCT . _ 3 punct _ _
    """
    path, out = tmp_path / "one.conllu", StringIO()
    path.write_text("\n".join("\t".join(row.split()) for row in rows.splitlines()))
    documents = (prepare(each, "en") for each in read_documents([path], ReadOptions(), print))
    write_documents(documents, "resolved", out)
    assert out.getvalue() == "Ann won\nAnn is glad.\n"
