import pytest

from sucre.formats.text.representatives import describe_entities
from tests.formats.text.test_resolved import marked
from tests.spacy_pipeline import needs_spacy

pytestmark = needs_spacy


@pytest.mark.parametrize(
    ("source", "representative", "semantic_class"),
    [
        ("[1 Smith] came. [1 Smith] is [1 John Smith].", "John Smith", "person"),
        ("[1 Athens] grew. I like [1 Athens], or [1 Old Athens].", "Athens", "place"),
        ("[1 Ida of Holm] ([1 Ida Marie]) paints. [1 She] is old.", "Ida of Holm", "person"),
        ("[1 Mary Lee], born [1 Mary Ann Lee], sings.", "Mary Lee", "person"),
        ("[1 The firm] ([1 Acme]) grew.", "Acme", "organization"),
        ("[1 AT&amp;T] <b>said</b> [1 it] grew.", "AT&T", "organization"),
        ("I have [1 a dog] called [1 Max]. [1 He] eats [1 his] food.", "Max", "animal"),
        ("[1 I] like [1 my] job.", "I", "person"),
        ("[1 He] is [1 a baker].", "a baker", "person"),
    ],
)
def test_an_entity_has_a_representative_and_a_class(source, representative, semantic_class):
    (entity,) = describe_entities(marked(source))
    assert (entity.representative, entity.semantic_class) == (representative, semantic_class)
