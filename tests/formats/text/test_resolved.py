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
        ("I sold [1 my car]. I miss [1 it].", "I sold my car. I miss my car."),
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


def unmarked(source):
    return re.sub(r"\[\d |\]", "", source)


@needs_spacy
@pytest.mark.parametrize(
    "source",
    [
        "We got [1 a puppy]. We named [1 it] [1 Biscuit].",
        "We got [1 a puppy]. We named [1 the puppy] Biscuit, and [1 Biscuit] ran.",
        "We had [1 a son]. Everyone calls [1 him] [1 Bo].",
        "We got [1 a boat]. [1 It] was named [1 Aurora].",
        "I know [1 a singer]. [1 She] is known as [1 Annie].",
        "I have [1 a brother]. [1 His] name is [1 Tom].",
        "Ann: [1 My router] is broken.\nBob: Did you reset [1 it]?\nAnn: I did.",
        "“[1 My car] is old,” said Ann. Bob looked at [1 it].",
        "[1 Mom] called. Ann asked [1 her mom].",
        "[1 Acme] grew. We like [1 the **new** firm].",
        "[1 Acme] grew. We like [1 the `x1` firm].",
        "[1 Ann Lee]: Hello there.\n[1 The Agent]: How can I help?\nAnn Lee: I am lost.",
    ],
)
def test_an_anaphor_stays_where_the_representative_would_do_harm(source):
    assert resolved_text(marked(source)) == unmarked(source)


@needs_spacy
@pytest.mark.parametrize(
    ("first", "expected"),
    [
        ("[1 Maya 🎉 Lin] won.", "Maya Lin"),
        ("[1 The **new** printer] broke.", "the new printer"),
        ("[1 The `foo` function] broke.", "the function"),
        ("<p>[1 The <a href='x'>new</a> printer] broke.</p>", "the new printer"),
        ("<p>[1 AT&amp;T] grew.</p>", "AT&amp;T"),
        ("<p>[1 <b>A</b>cme] grew.</p>", "Acme"),
        ("> [1 The new\n> printer] broke.\n\n", "the new printer"),
        ('[1 Tom "Red" Miller] won.', 'Tom "Red" Miller'),
        ("[1 “Red” Miller] won.", "“Red” Miller"),
        ("[1 Edwin (Buzz Aldrin] won.", "Edwin Buzz Aldrin"),
        ('[1 The director of "Jaws"] won.', 'the director of "Jaws"'),
        ("[1 The girls' dog] won.", "the girls' dog"),
        ("[1 The son of Mr. and] Mrs. Hill won.", "the son"),
    ],
)
def test_a_representative_is_made_of_whole_words_and_paired_marks(first, expected):
    assert (
        resolved_text(marked(f"{first} We saw [1 it].")) == f"{unmarked(first)} We saw {expected}."
    )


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
