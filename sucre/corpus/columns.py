"""The built-in feature columns of each level, with the same names and values in every language."""

from typing import Literal, NamedTuple, TypeAlias

Kind = Literal["boolean", "number", "category", "text"]


class Column(NamedTuple):
    name: str
    kind: Kind
    values: tuple[str, ...] = ()
    """Every value of a closed category. Empty if any value is allowed."""


UserColumns: TypeAlias = dict[str, tuple[Column, ...]]
"""The user's own columns: by level, in the order they were added."""

SEXES = ("masculine", "feminine")
GENDERS = (*SEXES, "neuter", "common")
PARTS_OF_SPEECH = (
    *("N", "V", "ADJ", "PRON", "DET", "ADV", "ADP", "AUX"),
    *("NUM", "CCONJ", "SCONJ", "PART", "INTJ", "PUNCT", "SYM", "X"),
)
WORD_TYPES = (
    *("personal", "possessive", "reflexive", "demonstrative", "relative", "proper", "common"),
    *("interrogative", "reciprocal", "indefinite", "definite", "negative", "total"),
    *("cardinal", "ordinal"),
)
SYNTACTIC_ROLES = (
    *("subject", "object", "indirect_object", "oblique", "attribute", "possessor"),
    *("apposition", "predicate", "vocative", "other"),
)

# The position of each is its slot in the feature language, f0 to f9, so the order is fixed.
WORD_SLOTS = (
    Column("pos", "category", PARTS_OF_SPEECH),
    Column("gender", "category", GENDERS),
    Column("number", "category", ("singular", "plural", "both")),
    Column("type", "category", WORD_TYPES),
    Column("person", "number"),
    Column("case", "category"),
    Column("natural_gender", "category", GENDERS),
    Column("semantic_class", "category"),
    Column("lemma", "text"),
    Column("deprel", "category"),
)

OFFSET_COLUMNS = ("begin_char", "end_char")

COLUMNS: dict[str, tuple[Column, ...]] = {
    "document": (
        Column("language", "category"),
        Column("genre", "category"),
        Column("word_count", "number"),
        Column("sentence_count", "number"),
        Column("paragraph_count", "number"),
        Column("annotation", "category"),  # where its tags and syntax come from
        Column("encoder", "category"),  # where its word vectors come from
        Column("format", "category"),
        Column("layout", "text"),  # details of the source file, so that export can reproduce it
    ),
    "paragraph": (
        Column("name", "text"),
        Column("word_count", "number"),
        Column("sentence_count", "number"),
    ),
    "sentence": (
        Column("name", "text"),
        Column("speaker", "text"),
        Column("addressee", "text"),
        Column("type", "category", ("simple", "compound", "complex")),
        Column("word_count", "number"),
        Column("comments", "text"),
    ),
    "word": (
        Column("string", "text"),
        *WORD_SLOTS,
        Column("name_part", "category", ("title", "given", "family")),
        Column("synsets", "text"),
        Column("hypernyms", "text"),
        # The share of the noun's WordNet senses that each pronoun could stand for.
        Column("he_likelihood", "number"),
        Column("she_likelihood", "number"),
        Column("it_likelihood", "number"),
        Column("they_likelihood", "number"),
        Column("quotation", "number"),  # the number of its turn of quoted speech, from 1
        Column("speaker_wrdnum", "number"),  # the number of the word that names the speaker
        Column("addressee_wrdnum", "number"),
        # Its place in the sentence, from 1. An empty node has that of the word before it.
        Column("position", "number"),
        Column("empty", "boolean"),
        Column("space_after", "boolean"),
        Column("has_lemma", "boolean"),  # false where `lemma` is only the lower-cased word
        Column("upos", "category"),
        Column("xpos", "category"),
        Column("feats", "text"),
        Column("ner", "category"),  # B-PER, I-PER; missing outside names
        Column("parse", "text"),  # its piece of the constituent tree: (S(NP*
        Column("deps", "text"),
        Column("misc", "text"),
        Column("multiword", "text"),  # the CoNLL-U line of the multiword token that begins here
        Column("other_columns", "text"),
        Column("begin_char", "number"),  # where it begins in the running text, from 0
        Column("end_char", "number"),  # the character after its last
    ),
    "markable": (
        Column("words", "number"),  # its length in words
        Column("named_entity", "category"),
        Column("alias", "text"),  # its name, lower-cased, without titles and full stops
        Column("acronym", "text"),  # the initials of that name, where it has several words
        Column("syntactic_role", "category", SYNTACTIC_ROLES),
        Column("semantic_class", "category"),
        Column("confidence", "number"),  # a learned detector's probability that it is a markable
        Column("head_given", "boolean"),  # false where the head comes from the syntax
        Column("attributes", "text"),
    ),
}
