"""The types of DKPro Core that XMI and WebAnno TSV share, and the word columns that they fill."""

from sucre.formats.standoff.annotations import Likelihood
from sucre.formats.standoff.vocabulary import layer_name, likelihood_of

_API = "de.tudarmstadt.ukp.dkpro.core.api"
TOKEN, SENTENCE, PARAGRAPH, LEMMA, TOKEN_FORM, SURFACE_FORM = (
    f"{_API}.segmentation.type.{name}"
    for name in ("Token", "Sentence", "Paragraph", "Lemma", "TokenForm", "SurfaceForm")
)
POS = f"{_API}.lexmorph.type.pos.POS"
MORPHOLOGY = f"{_API}.lexmorph.type.morph.MorphologicalFeatures"
DEPENDENCY = f"{_API}.syntax.type.dependency.Dependency"
NAMED_ENTITY = f"{_API}.ner.type.NamedEntity"
METADATA = f"{_API}.metadata.type.DocumentMetaData"
CHAIN, LINK = f"{_API}.coref.type.CoreferenceChain", f"{_API}.coref.type.CoreferenceLink"

WORD_COLUMNS = {
    POS: {"PosValue": "xpos", "coarseValue": "upos"},
    LEMMA: {"value": "lemma"},
    MORPHOLOGY: {"value": "feats"},
    TOKEN_FORM: {"value": "string"},
}
"""For each type that describes one token: the column of each feature."""
TOKEN_FEATURES = {"pos": POS, "lemma": LEMMA, "morph": MORPHOLOGY, "form": TOKEN_FORM}
"""By these, a token refers to them."""
READ_TYPES = {*WORD_COLUMNS, TOKEN, SENTENCE, PARAGRAPH, SURFACE_FORM, DEPENDENCY, NAMED_ENTITY}

_BY_PACKAGE = {each.rpartition(".")[0]: each for each in (POS, DEPENDENCY, NAMED_ENTITY)}
"""These have a subtype for each tag, in their own package or below it."""


def base_type(name: str) -> str:
    """POS for `….pos.POS_NOUN`, and so on. Any other type is its own base."""
    return next((base for each, base in _BY_PACKAGE.items() if name.startswith(f"{each}.")), name)


def layer_likelihood(name: str) -> Likelihood:
    return likelihood_of(layer_name(name), is_custom=not name.startswith(_API))
