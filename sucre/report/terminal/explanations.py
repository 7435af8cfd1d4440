"""Explanations of a markable and of a model, as plain text."""

from collections.abc import Iterator

from sucre.analysis.explain.model_summary import ModelSummary
from sucre.analysis.explain.records import Candidate, Explanation, Mention
from sucre.corpus.errors import counted
from sucre.report.terminal.tables import printable, table


def _named(markable: Mention) -> str:
    number = "" if markable.id is None else f"markable {markable.id}, "
    return printable(f'"{markable.text}" ({number}sentence {markable.sentence})')


def _indented(text: str) -> str:
    return "\n".join(f"  {line}" for line in text.split("\n"))


def _reason_lines(candidate: Candidate) -> Iterator[str]:
    if candidate.reasons or candidate.path:
        yield f"\nWhy {_named(candidate.markable)} has {candidate.confidence:.3f}:"
    if candidate.reasons:
        rows = (
            (each.name, each.value_text, "" if each.share is None else f"{each.share:+.3f}")
            for each in candidate.reasons
        )
        yield _indented(table(("feature or rule", "value", "share"), rows))
    if candidate.path:
        yield "  Its path through the tree:"
        yield from (f"    {printable(test)}" for test in candidate.path)


def explanation_text(explanation: Explanation) -> str:
    gold, candidates = explanation.gold_antecedent, explanation.candidates
    lines = [
        f"{printable(explanation.document)}: {_named(explanation.markable)}",
        f"  {printable(explanation.context)}\n",
        f"Decision: {printable(explanation.decision)}",
        f"Gold antecedent: {f'{_named(gold)}. ' if gold else ''}{explanation.gold_fate.value}",
    ]
    if (nearest := explanation.nearest_gold) and nearest != gold:
        lines.append(f"Nearest gold antecedent: {_named(nearest)}")
    if explanation.verdict:
        lines.append(f"{'Error' if explanation.error else 'Verdict'}: {explanation.verdict}")
    if candidates:
        rows = (
            (
                *(each.markable.id, each.markable.text, each.markable.sentence),
                f"{each.confidence:.3f}",
                ", ".join(["chosen"] * each.chosen + ["gold"] * bool(each.correct)),
            )
            for each in candidates
        )
        lines += [
            f"\n{explanation.candidates_heading}",
            _indented(table(("id", "candidate", "sentence", "confidence", ""), rows)),
        ]
    return "\n".join([*lines, *(line for each in candidates for line in _reason_lines(each))])


def model_text(summary: ModelSummary) -> str:
    about, rules = summary.description, summary.rules
    lines = [
        f"Classifier: {about.classifier}, with {counted(summary.features, 'feature')}",
        f"Trained on: {about.markables} markables, {about.annotation} annotation, "
        f"language {about.language or 'unknown'}",
        f"Decodes in: {about.mode} mode, window {about.window}, threshold {about.threshold:.3f}",
    ]
    if len(about.corpora) > 1:
        lines.append(f"Corpora: {', '.join(each['name'] for each in about.corpora)}")
        lines.append(f"Answers in the scheme: {about.scheme}")
    lines = list(map(printable, lines))
    if summary.most_used:
        rows = ((name, f"{share:.1f}%") for name, share in summary.most_used.items())
        lines += [f"\nThe most used features, by {summary.measure}:"]
        lines += [_indented(table(("feature", "share"), rows))]
    if rules:
        lines += ["\nThe tree, with the confidence at each branch (… marks one that goes on):"]
    for branch, following in zip(rules, [*rules[1:], None], strict=False):
        cut = not branch.leaf and (not following or following.depth <= branch.depth)
        test = f"{'|  ' * branch.depth}{printable(branch.test)}"
        lines.append(f"  {test}: {branch.confidence:.3f}{' …' * cut}")
    return "\n".join(lines)
