"""The spaCy component: `nlp.add_pipe("sucre")`. spaCy finds it through an entry point."""

import re
import warnings
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from traceback import walk_stack
from typing import TYPE_CHECKING, Any, Self

from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import load_config, minibatch

from sucre.integrations.spacy_extensions import span_of, store_result

# spaCy imports this module for every pipeline, so the rest of SUCRE waits until it is wanted.
if TYPE_CHECKING:
    from sucre.api.text import DocResolver

_GROUP = "coref_clusters_"
_MODEL_FILE = "model.sucre"


def _is_being_restored() -> bool:
    """Whether spaCy is building a whole pipeline from a config. It does not tell a factory so."""
    return any(frame.f_code is Language.from_config.__code__ for frame, _ in walk_stack(None))


class Component:
    """Puts each chain in `doc.spans`, as coref_clusters_1 and so on, and all in `doc._.sucre`.

    `spacy.load` makes it from the saved config.cfg, and then calls `from_disk`. So `model` may name
    a file that is gone, and `trust` is not used until it is known not to be that file's own.
    """

    # For a component that was pickled without these.
    _threshold: float | None = None
    _device: str | None = None

    def __init__(
        self,
        nlp: Language,
        model: str | None,
        trust: list[str],
        name: str = "sucre",
        threshold: float | None = None,
        device: str | None = None,
    ) -> None:
        self._nlp, self._model, self._trust, self._name = nlp, model, trust, name
        self._threshold, self._device = threshold, device
        if not _is_being_restored():  # refuse a bad model now, and not at the first text
            resolver = self._resolver
            if not trust:
                resolver.check()

    @cached_property
    def _resolver(self) -> "DocResolver":
        from sucre.api.text import DocResolver

        language = None if self._nlp.lang == "xx" else self._nlp.lang  # spaCy's code for any
        return DocResolver.of_file(
            self._model, self._trust, self._threshold, language, self._device
        )

    def __call__(self, doc: Doc) -> Doc:
        (record,) = self._resolver.records(self._nlp, [doc])
        if isinstance(record, Exception):
            raise record
        return self._annotated(doc, record)

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """What `nlp.pipe` calls. A Doc that fails goes to the pipeline's error handler."""
        for batch in minibatch(docs, batch_size):
            for doc, record in zip(batch, self._resolver.records(self._nlp, batch), strict=True):
                if isinstance(record, Exception):
                    self._nlp.default_error_handler(self._name, self, [doc], record)
                else:
                    yield self._annotated(doc, record)

    def _annotated(self, doc: Doc, record: dict[str, Any]) -> Doc:
        for key in [key for key in doc.spans if re.fullmatch(rf"{_GROUP}\d+", key)]:
            del doc.spans[key]
        for number, entity in enumerate(record["entities"], 1):
            spans = (span_of(doc, each["start"], each["end"]) for each in entity["mentions"])
            doc.spans[f"{_GROUP}{number}"] = list(filter(None, spans))
        store_result(doc, record)
        return doc

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self._resolver.model.data

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        return self._restore("the pipeline's model", data)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Save a copy of the model, and take the trust out of the config.cfg beside it."""
        (folder := Path(path)).mkdir(exist_ok=True)
        (folder / _MODEL_FILE).write_bytes(self.to_bytes())
        if self._trust and (file := self._config_file(folder)):
            config = load_config(file)
            config["components"][self._name]["trust"] = []
            config.to_disk(file)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        model = Path(path) / _MODEL_FILE
        if self._trust and self._may_trust_itself(model.parent):
            self._trust = []
            warnings.warn(
                "a saved pipeline cannot grant itself trust; empty `trust` in its config.cfg, and "
                f"pass config={{'components.{self._name}.trust': [...]}} to spacy.load",
                stacklevel=2,
            )
        if model.exists():
            return self._restore(str(model), model.read_bytes())
        vars(self).pop("_resolver", None)  # saved with no copy, so the config names the model
        self._resolver.check()
        return self

    def _restore(self, name: str, data: bytes) -> Self:
        from sucre.api.text import DocResolver

        self._resolver = DocResolver(name, data, self._trust, self._threshold, self._device)
        self._resolver.check()
        return self

    def _config_file(self, folder: Path) -> Path | None:
        file = folder.with_name("config.cfg")
        return file if folder.name == self._name and file.exists() else None

    def _may_trust_itself(self, folder: Path) -> bool:
        if not (file := self._config_file(folder)):
            return folder.name != self._name
        saved = load_config(file, interpolate=True)["components"].get(self._name, {})
        return bool(saved.get("trust"))


@Language.factory(
    "sucre",
    default_config={"model": None, "trust": [], "threshold": None, "device": None},
    requires=["token.dep"],
    assigns=["doc.spans", "doc._.sucre"],
)
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    trust: list[str],
    threshold: float | None = None,
    device: str | None = None,
) -> Component:
    return Component(nlp, model, trust, name, threshold, device)
