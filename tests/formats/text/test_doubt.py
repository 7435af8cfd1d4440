import numpy as np
import pytest

from sucre.corpus.links import Links, ScoredLinks
from sucre.corpus.table import integers
from sucre.formats.text.results import result_record
from sucre.resolver.characters.entities import Ground
from sucre.resolver.chosen_links import linked_responses, with_chosen_links
from sucre.resolver.resolution import Resolution
from tests.formats.text.test_resolved import marked
from tests.spacy_pipeline import needs_spacy

pytestmark = needs_spacy


def record(source, links, thresholds=None):
    """`links` has the confidence of pairs of markables; those within an entity are chosen."""
    document = marked(source)
    pairs = sorted(links, key=lambda pair: pair[::-1])
    scored = ScoredLinks(
        Links(*map(integers, zip(*pairs, strict=True))), np.array([links[each] for each in pairs])
    )
    chosen = scored.links.take(scored.links.coreferent(document.entity_numbers()))
    antecedents = np.full(len(document.markables), -1)
    antecedents[chosen.second] = chosen.first
    if thresholds:
        document.features["thresholds"] = thresholds
    return result_record(with_chosen_links(document, scored, antecedents))


def confidences(*arguments):
    return [each["confidence"] for each in record(*arguments)["replacements"]]


def test_doubt_adds_up_along_the_links():
    source = "[1 Ann] came, and [1 she] sat, and [1 she] ate, and [1 she] left."
    found = record(source, {(0, 1): 0.9, (1, 2): 0.8, (2, 3): 0.8})
    assert [each["confidence"] for each in found["replacements"]] == [0.9, 0.72]
    assert found["resolved"] == "Ann came, and Ann sat, and Ann ate, and she left."
    assert [each["confidence"] for each in found["entities"][0]["mentions"]] == [0.9, 0.9, 0.8, 0.8]


@pytest.mark.parametrize(
    ("later", "expected"), [("Lee", [0.882]), ("Mrs. Lee", []), ("the cook", [])]
)
def test_only_a_repeated_name_ends_the_doubt(later, expected):
    source = f"[1 Tom Lee] came. We met [1 Tom Lee]. We like [1 {later}]. [1 He] ate."
    assert confidences(source, {(0, 1): 0.9, (1, 2): 0.4, (2, 3): 0.9}) == expected


def test_a_far_link_counts_for_less():
    source = "[1 Ann] came. {}[1 She] sat."
    assert confidences(source.format(""), {(0, 1): 0.7}) == [0.686]
    assert confidences(source.format("The sun rose. " * 9), {(0, 1): 0.7}) == []


@pytest.mark.parametrize(("grounds", "count"), [(None, 1), ({(0, 1): Ground.OTHER_PERSON}, 0)])
def test_a_pronoun_that_settling_moved_is_doubtful(grounds, count):
    scored = ScoredLinks(Links(integers([0]), integers([1])), np.array([0.9]))
    links = scored, integers([-1, 0]), integers([0, 0])
    resolution = Resolution(marked("[1 Ann] came. [1 She] sat."), *links, grounds=grounds)
    assert len(result_record(*linked_responses(resolution))["replacements"]) == count


def test_a_pronoun_before_the_name_is_judged_by_the_link_to_it():
    source = "When [1 she] came, [1 Ann] sat."
    assert confidences(source, {(0, 1): 0.7}) == [0.7]
    assert confidences(source, {(0, 1): 0.5}) == []


@pytest.mark.parametrize(
    ("rival", "expected"),
    [(0.5, [0.8182]), (0.89, []), (0.95, [0.9])],
    ids=["weak", "close", "overruled"],
)
def test_a_rival_entity_takes_its_share(rival, expected):
    source = "[1 Ed] asked [2 Ken] if [1 he] could come."
    assert confidences(source, {(0, 2): 0.9, (1, 2): rival}) == expected


@pytest.mark.parametrize(("threshold", "count"), [(0, 4), (0.2, 3), (0.4, 2), (0.6, 2), (0.8, 1)])
def test_a_higher_threshold_never_replaces_more(threshold, count):
    source = "[1 Ann] came. [1 She] sat. [1 She] ate. [1 She] read. [1 She] left."
    links = {(0, 1): 0.9, (0, 2): 0.7, (0, 3): 0.45, (0, 4): 0.1}
    assert len(confidences(source, links, (threshold, 0.4))) == count


def test_a_rival_of_the_wrong_number_is_none():
    source = "I met [1 [2 Anna] and Peter]. [1 They] were kind."
    assert confidences(source, {(0, 2): 0.9, (1, 2): 0.89}) == [0.882]


def test_a_key_has_no_doubt():
    found = result_record(marked("[1 Ann] came. [1 She] sat."))
    assert [each["confidence"] for each in found["replacements"]] == [1]


def test_a_stored_run_is_exported_with_its_doubt(sucre, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "story.txt").write_text("John sold his house.")
    sucre.ok("load story.txt --format text --language en --corpus story")
    sucre.ok("decode --corpus story --model en --run en")
    export = "export --corpus story --run en --format resolved"
    assert sucre.ok(export) == "John sold John's house."
    sucre.ok("sql --write", "UPDATE link SET confidence = 0.5")
    assert sucre.ok(export) == "John sold his house."
