"""How sure it is that each mention of a chain refers to what its representative names."""

from collections.abc import Sequence

from sucre.corpus.document import Document
from sucre.formats.text.phrases import Phrases
from sucre.formats.text.representatives import Representative

LEAST_CONFIDENCE = 0.6
"""What a replacement needs by default. Chosen on GUM's development set and on everyday texts."""
_PER_SENTENCE = 0.98
"""Chains drift, so a link keeps this much of its probability for each sentence that it crosses."""


def least_confidence(document: Document) -> float:
    """What a replacement needs in this response, whose `threshold` may not be the model's own.

    A threshold below the model's lowers it in proportion, so that 0 replaces every anaphor.
    """
    threshold, usual = document.features.get("thresholds", (0.0, 0.0))
    return float(max(threshold, LEAST_CONFIDENCE * (threshold / usual if threshold < usual else 1)))


def confidences(phrases: Phrases, chain: Sequence[int], chosen: Representative) -> dict[int, float]:
    """By markable, the probability of its best path of links to the representative.

    A path may also end at a repetition of the name, or else every link of a long text would count
    against its last pronoun. A document with no links, such as a key, has no doubt.
    """
    markables = phrases.document.markables
    if "antecedent" not in markables:
        return dict.fromkeys(chain, 1.0)
    name, found = phrases.name_words(chosen.phrase), dict.fromkeys(chain, 0.0)
    for row in chain:
        own = phrases.name_words(core) if name and (core := phrases.core(row)) else None
        if row == chosen.markable or (own and own <= name):
            detected = markables["confidence"][row] if "confidence" in markables else None
            found[row] = float(detected) if detected is not None and detected >= 0 else 1.0
    sentence = {row: phrases.sentences[markables["head"][row]] for row in chain}
    links = []
    for row in chain:
        if (antecedent := int(markables["antecedent"][row])) in found:
            decay = _PER_SENTENCE ** abs(sentence[row] - sentence[antecedent])
            links.append((row, antecedent, float(markables["link_probability"][row]) * decay))
    # The links make a tree, so one pass up and one down reach everything.
    for anaphor, antecedent, probability in reversed(links):
        found[antecedent] = max(found[antecedent], found[anaphor] * probability)
    for anaphor, antecedent, probability in links:
        found[anaphor] = max(found[anaphor], found[antecedent] * probability)
    return found
