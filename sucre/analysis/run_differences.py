"""How two runs were made differently, which a reader of their comparison must know."""

from pathlib import PureWindowsPath
from typing import NamedTuple

from sucre.corpus.choices import Mode
from sucre.resolver.spec import ResolverSpec


class Contender(NamedTuple):
    """One of two runs that are compared."""

    name: str
    corpus: str
    spec: ResolverSpec
    has_singletons: bool


def unlike_tasks(run: Contender, other: Contender, mode: Mode, singletons: bool) -> list[str]:
    """What makes a comparison in this mode, with or without singletons, not like for like."""
    notes = []
    for one, another in ((run, other), (other, run)):
        if (one.spec.markables, another.spec.markables) == ("gold", "detected") and (
            not another.spec.annotated
        ):
            notes.append(
                f"Run '{one.name}' was given the gold markables, and run '{another.name}' had to "
                "detect its own. The difference includes the detector's errors, so it does not "
                "show which run links better. For that, decode both with the same `--markables`."
            )
        if (own_mode := one.spec.mode or "full") != mode:
            notes.append(
                f"Run '{one.name}' was decoded in {own_mode} mode, but is judged in {mode} mode."
                + " Links that it never attempted count against it." * (own_mode != "full")
            )
        if singletons and mode != "pronoun" and one.has_singletons < another.has_singletons:
            notes.append(
                f"Run '{one.name}' has no singletons, and run '{another.name}' has. "
                "They count here; `--no-singletons` leaves them out."
            )
    if run.corpus != other.corpus:
        notes.append(
            f"Run '{run.name}' is of corpus '{run.corpus}', and run '{other.name}' of "
            f"'{other.corpus}', whose annotation may differ. The key of '{run.corpus}' judges both."
        )
    return notes


def unlike_options(spec: ResolverSpec, other: ResolverSpec) -> dict[str, tuple[str, str]]:
    """The other options in which they differ, with both values. A file is known by its digest."""
    if spec.annotated or other.annotated:
        return {}
    found, theirs = {}, _options(other)
    for name, (value, identity) in _options(spec).items():
        other_value, other_identity = theirs.get(name, (value, identity))
        if identity != other_identity:
            found[name] = value, f"another {value}" if other_value == value else other_value
    return found


def file_name(path: str) -> str:
    """A run may have been made on another system, and a Windows path takes either slash."""
    return PureWindowsPath(path).name


def _options(spec: ResolverSpec) -> dict[str, tuple[str, str]]:
    """Each option's value as it is shown, and as it is compared."""
    files = {
        "model": (spec.model, spec.digest),
        "rules": (spec.rules, spec.rules_digest),
        "scores": (spec.scores, spec.digest),
    }
    values = {
        "threshold": f"{spec.threshold or 0:.4g}",
        "window": str(spec.window or "none"),
        "admit": spec.admit or "none",
        "pruning": "on" if spec.prune else "off",
    }
    if spec.markables == "detected":
        values["detector"] = spec.detector or "rules"
        values["zeros"] = spec.zeros or "restored where absent"
        values["conventions"] = " ".join(sorted(spec.conventions)) or "none"
    return {
        name: (file_name(path), digest or path) if path else ("none", "none")
        for name, (path, digest) in files.items()
    } | {name: (value, value) for name, value in values.items()}
