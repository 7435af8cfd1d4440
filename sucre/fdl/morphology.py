"""Morphological features, as the `feats` column holds them: `Case=Nom|Number[psor]=Sing`."""

UNIVERSAL_FEATURES = (
    *("PronType", "NumType", "Poss", "Reflex", "Foreign", "Abbr", "Typo", "ExtPos", "Gender"),
    *("Animacy", "NounClass", "Number", "Case", "Definite", "Deixis", "DeixisRef", "Degree"),
    *("VerbForm", "Mood", "Tense", "Aspect", "Voice", "Evident", "Polarity", "Person", "Polite"),
    "Clusivity",
)


def feature_value(feats: str, name: str) -> str | None:
    return f"|{feats}".partition(f"|{name}=")[2].partition("|")[0] or None


def feature_names(feats: str) -> list[str]:
    return [pair.partition("=")[0] for pair in feats.split("|") if "=" in pair]


def has_value(value: str, values: str) -> bool:
    """Whether `Rel` is one of `Int,Rel`. Spaces separate the values of several words."""
    return f",{value}," in f",{values},".replace(" ", ",")
