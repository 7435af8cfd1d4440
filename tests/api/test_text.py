import copy
import dataclasses
import json
import pickle
from itertools import count, islice

import pandas as pd
import pytest

import sucre
from sucre.api.text import Resolved
from sucre.preprocess.annotators.spacy import pipelines
from sucre.resolver.text import Mention, TextResolver
from tests.spacy_pipeline import NAME, needs_spacy
from tests.test_doc_transcripts import ROOT, run_transcripts

pytestmark = needs_spacy

TEXT = "The old baker sold his shop. Mary bought it, and she's happy."
GERMAN = "Der Mann hat sein Haus verkauft, und dann ist er mit seiner Frau nach Berlin gezogen."

# Of resolve("John sold his house."), when a mention had only its three fields.
RELEASED_PICKLE = (
    b"ccopy_reg\n_reconstructor\n(csucre.api.text\nResolved\nc__builtin__\nobject\nNtR(dVchains\n"
    b"(l(lccopy_reg\n_reconstructor\n(csucre.resolver.text\nMention\nc__builtin__\ntuple\n"
    b"(VJohn\nI0\nI4\nttRaasVresolved\nVJohn\nsb."
)


@pytest.fixture(scope="module")
def result():
    return sucre.resolve(TEXT)


def test_entities_describe_their_mentions(result):
    baker, _, mary = result.entities
    assert [entity.mentions for entity in result.entities] == result.chains
    assert (baker.representative, baker.semantic_class) == ("The old baker", "person")
    described = [(m.head, m.head_start, m.kind) for m in [*baker.mentions, mary.source]]
    assert described == [("baker", 8, "nominal"), ("his", 19, "pronoun"), ("Mary", 29, "name")]
    assert all(0.5 < mention.confidence < 1 for mention in baker.mentions)


def test_the_replacements_make_the_resolved_text(result):
    text = TEXT
    for each in reversed(result.replacements):
        assert TEXT[each.start : each.end] == each.original
        text = text[: each.start] + each.text + text[each.end :]
    assert text == result.resolved
    assert result.replacements[-1][2:5] == ("Mary is", "she's", 2)


def test_a_result_still_has_two_fields_and_a_mention_three():
    result = sucre.resolve("John sold his house.")
    chains, resolved = [[("John", 0, 4), ("his", 10, 13)]], "John sold John's house."
    assert result == Resolved([[Mention(*each) for each in chains[0]]], resolved)
    assert dataclasses.astuple(result) == (chains, resolved)
    assert json.dumps(dataclasses.asdict(result)) == json.dumps(
        {"chains": chains, "resolved": resolved}
    )
    assert repr(result).startswith("Resolved(chains=[[Mention(text='John', start=0, end=4), ")
    assert {("John", 0, 4): 1}[mention := result.chains[0][0]] == 1
    assert mention._asdict() == {"text": "John", "start": 0, "end": 4}
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.resolved = ""


def test_an_earlier_pickle_loads():
    old = pickle.loads(RELEASED_PICKLE)
    assert (old, old.replacements) == (Resolved([[("John", 0, 4)]], "John"), ())


@pytest.mark.parametrize(
    "through",
    [
        copy.deepcopy,
        lambda result: pickle.loads(pickle.dumps(result)),
        lambda result: Resolved.from_dict(json.loads(json.dumps(result.to_dict()))),
    ],
)
def test_a_copy_keeps_the_details(result, through):
    assert through(result).to_dict() == result.to_dict()
    assert through(result).chains[0][1].kind == "pronoun"


def test_a_threshold_holds_for_one_call(result):
    assert sucre.resolve(TEXT, threshold=1) == Resolved([], TEXT)
    assert sucre.resolve(TEXT) == result
    strict = sucre.resolve(TEXT, threshold=0.9)
    kept = [*strict.replacements, *(mention for chain in strict.chains for mention in chain)]
    assert min(each.confidence for each in kept) >= 0.9


def test_markup_says_what_is_code():
    text = "John sold his house. `Then he left.`"
    assert sucre.resolve(text, markup="markdown").resolved.endswith("`Then he left.`")
    assert sucre.resolve(text, markup="plain").resolved.endswith("`Then John left.`")


def test_many_texts_keep_their_ids_and_places(result, caplog):
    items = [
        TEXT,
        ("a", TEXT),
        {"id": 0, "text": ""},
        None,
        {"id": "b"},
        ["c", 1.5],
        {"text": TEXT},
    ]
    results = list(sucre.resolve_many(items))
    assert [each.id for each in results] == [0, "a", 0, 3, "b", "c", 6]
    assert [bool(each.error) for each in results] == [0, 0, 0, 1, 1, 1, 0]
    assert results[0] == results[1] == results[6] == result
    assert [message.partition(" is not")[0] for message in caplog.messages] == [
        "item 3",
        "item 4 (id 'b')",
        "item 5 (id 'c')",
    ]


def test_fields_can_be_named(result):
    (found,) = sucre.resolve_many([{"n": 7, "body": TEXT}], text_field="body", id_field="n")
    assert (found.id, found) == (7, result)


def test_an_endless_stream_is_read_as_results_are_taken():
    numbers = count()
    results = sucre.resolve_many((number, "Ann lost her key.") for number in numbers)
    assert [each.id for each in islice(results, 2)] == [0, 1]
    assert next(numbers) == 2


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        (TEXT, {}, "use sucre.resolve"),
        ({"a": TEXT}, {}, "items"),
        (pd.DataFrame({"text": [TEXT]}), {}, "give a column"),
        (None, {}, "not a NoneType"),
        ([], {"model": "absent.sucre"}, "absent.sucre"),
        ([], {"pipeline": "xx_absent"}, "xx_absent"),
        ([], {"markup": "htm"}, "did you mean html"),
        ([], {"threshold": 80}, "from 0 to 1"),
        ([], {"threshold": "0.5"}, "from 0 to 1"),
    ],
)
def test_a_mistake_in_the_call_is_refused_at_once(texts, options, message):
    with pytest.raises(sucre.SucreError, match=message):
        sucre.resolve_many(texts, **options)


def test_each_call_warns_of_another_language_but_a_batch_does_not_flood(caplog):
    list(sucre.resolve_many([TEXT, *[GERMAN] * 9]))
    assert len(caplog.messages) == 6
    assert caplog.messages[0].startswith("item 1: The text seems to be in German")
    sucre.resolve(GERMAN)
    assert len(caplog.messages) == 7


def test_the_manual_shows_what_results_hold():
    run_transcripts(ROOT / "docs" / "entities.md")


VARIED = [
    "Ann met Tom",
    '"Weird" Al Yankovic sang. He bowed, and she clapped for him.',
    "",
    "Agent: Can I help you?\nCustomer: I lost my card.\nAgent: I will block it for you.",
    "“I am late,” said Mr. Darcy. “You are,” said Jane. He sighed.",
    "# Notes\n\nRun `make`. It builds the docs, and they go in `out`.",
    "`code`",
    TEXT,
]


def test_a_batch_gives_each_text_what_it_gets_alone():
    alone = [sucre.resolve(text).to_dict() | {"id": n} for n, text in enumerate(VARIED)]
    assert [each.to_dict() for each in sucre.resolve_many(VARIED)] == alone


@pytest.mark.parametrize(("batch_size", "read"), [(1, 2), (3, 3), (7, 7)])
def test_a_stream_is_read_in_batches_if_asked(batch_size, read):
    numbers = count()
    results = sucre.resolve_many(((number, "Go.") for number in numbers), batch_size=batch_size)
    assert [each.id for each in islice(results, 2)] == [0, 1]
    assert next(numbers) == read


@pytest.mark.parametrize("batch_size", [0, 2.5, True, "9"])
def test_a_bad_batch_size_is_refused_at_once(batch_size):
    with pytest.raises(sucre.SucreError, match="batch_size is a number of texts"):
        sucre.resolve_many([], batch_size=batch_size)


def test_a_text_that_fails_does_not_spoil_its_batch(result, monkeypatch):
    respond = TextResolver.respond

    def failing(self, documents):
        if any(each.words["string"][0] == "Boom" for each in documents):
            raise sucre.SucreError("a function failed")
        return respond(self, documents)

    monkeypatch.setattr(TextResolver, "respond", failing)
    first, bad, last = sucre.resolve_many([TEXT, "Boom", TEXT])
    assert (first, bad.error, last) == (result, "a function failed", result)


def test_the_parser_forgets_the_words_of_a_long_stream(result):
    nlp = pipelines.load_pipeline(NAME)
    assert pipelines.renewed_pipeline(NAME) is nlp
    for number in range(len(nlp.vocab.strings)):
        nlp.vocab.strings.add(f"word{number}")
    assert list(sucre.resolve_many([TEXT])) == [result]
    assert "word7" not in pipelines.load_pipeline(NAME).vocab.strings
