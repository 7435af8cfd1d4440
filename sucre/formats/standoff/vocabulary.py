"""What the names of relations and layers say, whatever their case and punctuation."""

import re
from collections.abc import Collection

from sucre.formats.standoff.annotations import Likelihood

_IDENTITY = (
    "[ck]oref(?:er(?:s|ing|ring|ence|ences|ent|ents|ential|enz|encia|enza|entie)?)?",
    "ana(?:(?:ph|f)(?:or|ora|ore|oric|orique|orisch|er))?",
    "[ck]ata(?:(?:ph|f)(?:or|ora|ore|oric|orique|orisch|er))?",
    "appos(?:ition|itive)?",
    "ident(?:ity|ical|ite|itat|isch)?",
    "equiv(?:alent|alence)?",
    "alias",
    "same",
    "ante[cz]edent",
    "refersto",
    "mentiongroup",
)
_NEUTRAL = (
    "link|chain|set|class|cluster|group|id|rel|relation|ref|pointer|is|has|of|to|as|with|"
    "entity|event|person|mention|np|phrase|single|direct|nominal|pronominal|pronoun"
)
_CORE = "|".join(_IDENTITY)
_MEANS_IDENTITY = re.compile(f"(?:{_NEUTRAL})*(?:{_CORE})(?:{_CORE}|{_NEUTRAL})*")
_KINDS_OF_COREFERENCE = ("pred", "disc", "bound", "direct", "nominal", "pronominal", "pronoun")
"""They mean identity only in a layer of coreference. GUM has predication and discourse deixis."""
_MEANS_ANOTHER = re.compile("bridg|split|part|subset|mero|assoc|near|quasi|quot|speak|topic|lexic")
_MEANS_MARKABLES = re.compile("coref|koref|markable|mention|referent|anaphor|^phrases?$")
_STRUCTURE = re.compile("(token|word|sentence|paragraph|turn|utterance)s?")
_LABEL = re.compile("type|label|value|relation|kind", re.IGNORECASE)
_LONGEST_NAME = 60
_UNACCENTED = str.maketrans("áäèéí", "aaeei")


def _letters(name: str) -> str:
    """With nothing for a name so long that it is a sentence."""
    letters = "".join(filter(str.isalpha, name.casefold().translate(_UNACCENTED)))
    return letters * (len(letters) <= _LONGEST_NAME)


def means_identity(name: str) -> bool:
    """Every part of the name must be known, so that `Coref-Subset` is not taken for `Coref`."""
    return bool(_MEANS_IDENTITY.fullmatch(_letters(name)))


def layer_name(type_name: str) -> str:
    """`Coreference` for the UIMA types `….CoreferenceLink` and `….CoreferenceChain`."""
    return re.sub(r"(?<=.)(Link|Chain)$", "", type_name.rpartition(".")[2])


def link_type(layer: str, label: str | None, chains: Collection[str] = ()) -> tuple[str, bool]:
    """The name of a link's type, and whether that means identity.

    `chains` are the file's layers of chains or sets. One that stands alone needs no telling name.
    """
    is_other = bool(_MEANS_ANOTHER.search(_letters(layer))) and not means_identity(layer)
    is_coreference = means_identity(layer) or (layer in chains and len(chains) == 1)
    if not label:
        return layer, is_coreference and not is_other
    if is_other:
        return f"{layer}:{label}", False
    is_kind = is_coreference and _letters(label) in _KINDS_OF_COREFERENCE
    return label, is_kind or means_identity(label)


def label_among(features: dict[str, str | None]) -> str | None:
    """A link's label: the value of a feature named like one, or else of the first of free text."""
    named = [value for name, value in features.items() if _LABEL.search(name)]
    others = [
        value
        for name, value in features.items()
        if "comment" not in name.lower() and value not in ("true", "false")
    ]
    return next(filter(None, named or others), None)


def is_structure(name: str) -> bool:
    return bool(_STRUCTURE.fullmatch(_letters(name)))


def likelihood_of(layer: str, is_custom: bool = True) -> Likelihood:
    """How likely a layer's spans are to be markables, by its name."""
    letters = _letters(layer)
    if _MEANS_MARKABLES.search(letters):
        return Likelihood.LIKELY
    is_candidate = is_custom and not is_structure(layer) and not _MEANS_ANOTHER.search(letters)
    return Likelihood.POSSIBLE if is_candidate else Likelihood.UNLIKELY
