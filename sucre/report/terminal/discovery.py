"""What `try` and `suggest` find, as plain text."""

from textwrap import wrap

from sucre.analysis.discovery.profile import OUTCOMES, FeatureProfile
from sucre.analysis.discovery.search import Suggestion, Suggestions
from sucre.corpus.errors import counted
from sucre.report.terminal.figures import INTERVAL, p_text, paragraph, with_interval
from sucre.report.terminal.tables import printable, table

_FIRES = {"boolean": "is true", "number": "is not 0"}


def _percent(part: int, whole: int) -> str:
    return "<0.1%" if 0 < part / whole < 0.001 else f"{part / whole:.1%}"


def _verdict(result: FeatureProfile) -> str:
    value, low, high, p = result.gain
    if len(result.values) < 2:
        return "It has one value on all links, so it cannot separate any."
    if p is None:
        return "There are too few links to say whether it separates the run's errors."
    if not result.separates:
        return (
            "It does not clearly separate the run's errors from its right decisions: added to the "
            f"run's scores, it removes at most {max(high or 0, 0):.1f}% of their loss."
        )
    return (
        "It separates the run's errors from its right decisions: added to the run's scores, it "
        f"removes {value:.1f}% of their loss on held-out documents (95% interval {low:.1f} to "
        f"{high:.1f}, p {'= ' * (p >= 0.0005)}{p_text(p)}). `sucre experiment` measures that in F1."
    )


def profile_text(result: FeatureProfile) -> str:
    rows = (
        (value, f"{links:,}", _percent(coreferent, links), *(f"{each:,}" for each in outcomes))
        for value, links, coreferent, *outcomes in result.values
    )
    parts = [
        paragraph(
            f"Of {counted(result.links, 'candidate link')} in",
            f"{counted(result.documents, 'document')}, it",
            f"{_FIRES.get(result.kind, 'has a value')} on {result.fires:,}",
            f"({_percent(result.fires, result.links)}), and is missing on {result.missing:,}",
            f"({_percent(result.missing, result.links)}).",
        ),
        table(("Value", "Links", "Coreferent", "Right", "Wrong", "Missed"), rows),
    ]
    for outcome, meaning in OUTCOMES.items():
        lines = [f"{outcome.capitalize()}: {meaning}"]
        for each in (each for each in result.examples if each.outcome == outcome):
            lines.append(f"  {each.value} in {each.document}, markable {each.markable_id}")
            lines += [f"    m1: {each.antecedent}", f"    m2: {each.anaphor}"]
        if lines[1:]:
            parts.append("\n".join(map(printable, lines)))
    return "\n\n".join([*parts, paragraph(_verdict(result))])


def _search_text(result: Suggestions) -> str:
    return (
        f"{counted(result.expressions, 'expression')} were tried on the errors of run "
        f"'{result.run}', in {counted(result.documents, 'document')}."
    )


def suggestions_text(result: Suggestions) -> str:
    if not result.features:
        return paragraph(
            _search_text(result),
            "None held up on the documents that were kept back, so the file has the run's own",
            "features only. With more documents, smaller gains can be confirmed.",
        )
    rows = ((each.name, *with_interval(each.gain)[:2], each.expression) for each in result.features)
    meaning = [
        "A gain is the percentage of the remaining loss that the feature removes, on documents",
        "that were kept back from the search.",
    ]
    if not all(each.gain.is_significant for each in result.features):
        meaning.append("Where its interval holds 0, it may be chance; `sucre experiment` tests it.")
    gains = table(("Feature", "Gain", INTERVAL, "Expression"), rows)
    return "\n\n".join([paragraph(_search_text(result)), gains, paragraph(*meaning)])


def _comment(text: str, indent: str = "") -> list[str]:
    """A corpus's text cannot end it, since line breaks are escaped."""
    return wrap(
        printable(text), 100, initial_indent=f"# {indent}", subsequent_indent=f"# {indent * 2}"
    )


def _statement(feature: Suggestion) -> list[str]:
    (value, found, expected), example = feature.evidence, feature.example
    error = "a true link" if feature.example_corefers else "a false link"
    doubt = "" if feature.gain.is_significant else ", which may be chance"
    return [
        *_comment(
            f"Removes {feature.gain.value:.1f}% of the remaining loss{doubt}. Where it is {value}, "
            f"{counted(found, 'link')} led to the antecedent, and the model expected {expected:,}."
        ),
        *_comment(f"For example, it is {feature.example_value} on {error} in {example.document}:"),
        *_comment(f"m1: {example.antecedent}", "  "),
        *_comment(f"m2: {example.anaphor}", "  "),
        f"{feature.name}: {feature.expression}",
    ]


def suggested_source(own: str, result: Suggestions) -> str:
    """A feature file: the run's `own` source, and then the suggestions with their evidence."""
    parts = [own.strip()]
    if result.features:
        parts.append("\n".join([*_comment(_search_text(result)), "group suggested"]))
    return "\n\n".join([*parts, *("\n".join(_statement(each)) for each in result.features)]) + "\n"
