"""The spaCy component: `nlp.add_pipe("sucre")`. spaCy finds it through an entry point."""

import re

from spacy.language import Language
from spacy.tokens import Doc

_GROUP = "coref_clusters_"


class Component:
    """Puts each chain in `doc.spans`, as coref_clusters_1, coref_clusters_2 and so on."""

    def __init__(self, nlp: Language, model: str | None, trust: list[str]) -> None:
        # spaCy imports this module for every pipeline, so the rest waits until it is wanted.
        from sucre.api.text import load_resolver

        self._nlp, self._model, self._trust = nlp, model, trust
        load_resolver(model, trust)  # a bad model is refused now, and not at the first text

    def __call__(self, doc: Doc) -> Doc:
        from sucre.api.text import resolve_doc

        chains = resolve_doc(self._nlp, doc, self._model, self._trust)
        for key in [key for key in doc.spans if re.fullmatch(rf"{_GROUP}\d+", key)]:
            del doc.spans[key]
        for number, chain in enumerate(chains, 1):
            spans = (doc.char_span(mention.start, mention.end) for mention in chain)
            doc.spans[f"{_GROUP}{number}"] = list(filter(None, spans))
        return doc


@Language.factory(
    "sucre",
    default_config={"model": None, "trust": []},
    requires=["token.dep"],
    assigns=["doc.spans"],
)
def make_component(nlp: Language, name: str, model: str | None, trust: list[str]) -> Component:
    return Component(nlp, model, trust)
