"""What the rule detectors count as a markable."""

from collections.abc import Iterable
from dataclasses import dataclass, fields

from sucre.corpus.errors import SucreError, suggest


@dataclass(frozen=True)
class Conventions:
    """The defaults are those of the test-bed paper."""

    noun_phrases: bool = True
    """Phrases of none of the kinds below: "the market", "someone"."""
    names: bool = True
    dates: bool = True
    amounts: bool = True
    numerals: bool = True
    personal_pronouns: bool = True
    possessives: bool = True
    reflexives: bool = True
    demonstratives: bool = True
    relative_pronouns: bool = True
    interrogatives: bool = False
    noun_modifiers: bool = False
    """The "junk" of "junk bonds" is a markable."""
    relative_clauses: bool = False
    """A markable takes in its relative clauses, reduced ones too."""
    inner_phrases: bool = False
    """The markable is the inner A of "A of B", not the whole."""
    appositions: bool = False
    """The first term of an apposition takes in the others."""
    coordinations: bool = False
    """The first conjunct takes in the others."""
    shared_heads: bool = False
    """Where the four above change a markable, the unchanged one is kept too."""

    @classmethod
    def switches(cls) -> list[str]:
        return [each.name.replace("_", "-") for each in fields(cls)]

    @classmethod
    def parse(cls, switches: Iterable[str]) -> "Conventions":
        """From names like "relative-clauses" and "no-possessives". The last word on each wins."""
        chosen = {}
        for switch in switches:
            spelled = switch.strip().lower().replace("_", "-")
            name = spelled.removeprefix("no-")
            if name not in cls.switches():
                choices = suggest(name, cls.switches(), prefix=spelled.removesuffix(name))
                raise SucreError(
                    f"no convention '{switch}'; {choices}. Put no- before one to turn it off"
                )
            chosen[name.replace("-", "_")] = name == spelled
        return cls(**chosen)
