"""What a user meant by a value that a category lacks, such as a tag of Universal Dependencies."""

from collections.abc import Sequence

from sucre.corpus.columns import WORD_SLOTS
from sucre.corpus.errors import suggest

_SPELLINGS = {
    "pos.N": "noun nouns nn nns",
    "pos.V": "verb vb vbd vbg vbn vbp vbz",
    "pos.ADJ": "adjective jj jjr jjs",
    "pos.ADV": "adverb rb rbr rbs",
    "pos.ADP": "adposition preposition prep in",
    "pos.PRON": "pronoun prp prp$",
    "pos.DET": "determiner dt art article",
    "pos.AUX": "auxiliary md",
    "pos.NUM": "numeral cd",
    "pos.CCONJ": "conj conjunction cc",
    "type.proper": "propn propernoun proper_noun name nnp nnps",
    "type.personal": "prs",
    "type.reciprocal": "rcp",
    "number.singular": "sg",
    "number.plural": "ptan",
    "syntactic_role.subject": "nsubj csubj",
    "syntactic_role.indirect_object": "iobj",
    "syntactic_role.attribute": "nmod",
}
"""By value, its names in other schemes. An abbreviation, such as Masc, needs no entry."""

_MEANINGS = {name: value for value, names in _SPELLINGS.items() for name in names.split()}
_ONLY_IN_FEATS = {
    "Number": "Dual Tri Pauc Grpa Grpl Inv Count Coll",
    "PronType": "Art Emp Exc",
    "NumType": "Mult Frac Sets Dist Range",
}
"""The values of Universal Dependencies that no column of their own has."""


def value_hint(name: str, given: str, values: Sequence[str]) -> str:
    """Where `given` is not among the `values` of the category `name`."""
    listed = suggest("", values, "Values")
    for feature, others in _ONLY_IN_FEATS.items():
        if given in others.split() and name != "pos":
            return f'did you mean feats.{feature} == "{given}"? {listed}'
    column, _, value = _meaning(name, given.lower(), values).partition(".")
    if value in values:
        return f"did you mean {name}.{value}? {listed}"
    if value:
        return f"did you mean {column}.{value}, as in m1h.{column} == {column}.{value}? {listed}"
    return suggest(given, values, "Values", f"{name}.")


def _meaning(name: str, given: str, values: Sequence[str]) -> str:
    """As `column.value`, or empty. The category's own values come before those of the others."""
    own = {value.lower(): f"{name}.{value}" for value in values}
    others = {v.lower(): f"{slot.name}.{v}" for slot in reversed(WORD_SLOTS) for v in slot.values}
    spelt = _MEANINGS.get(given, "")
    if spelt.startswith("syntactic_role") and name != "syntactic_role":
        spelt = f"deprel.{given}"
    for known in (own, others):
        shortened = [meant for value, meant in known.items() if value.startswith(given)]
        if found := known.get(given) or spelt:
            return found
        if len(shortened) == 1 and len(given) >= (2 if known is own else 4):
            return shortened[0]
    return ""
