"""Annotation conventions: which phrases the rule detectors take as markables, and their extent."""

from collections.abc import Iterable
from dataclasses import dataclass, fields

from sucre.corpus.errors import SucreError, suggest


@dataclass(frozen=True)
class Conventions:
    """Switches for the kinds of markable, and for what a markable's span includes.

    The defaults are those of the test-bed paper of Postolache, Cristea and colleagues.
    """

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
    """A markable includes its relative clauses, reduced ones too."""
    inner_phrases: bool = False
    """The markable is the inner A of "A of B", not the whole."""
    appositions: bool = False
    """The first term of an apposition includes the others."""
    coordinations: bool = False
    """The first conjunct includes the others."""
    shared_heads: bool = False
    """Where the four above change a markable, the unchanged one is kept too."""

    @classmethod
    def switches(cls) -> list[str]:
        """The names of the fields, as the command line spells them."""
        return [each.name.replace("_", "-") for each in fields(cls)]

    @classmethod
    def parse(cls, switches: Iterable[str]) -> "Conventions":
        """From names like "relative-clauses" and "no-possessives". A later switch wins."""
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
