"""What the abbreviations and figures mean, for the page and the terminal to say beside them."""

F1 = "F1 is the harmonic mean of recall and precision."
CONLL = (
    "CoNLL F1 is the usual overall score: the mean F1 of three metrics, which count links (MUC), "
    "markables (B³) and entities (CEAF-e)."
)
INTERVAL = "The 95% intervals come from resampling documents."
P_VALUE = "p is the probability of so large a difference between two equally good runs."
RIGHT_LINK = (
    "A link is right if the chosen antecedent corefers in the key, or if none was chosen and the "
    "key has none."
)

METRICS = {
    "md": "markables found",
    "muc": "the fewest links that make each entity",
    "bcub": "each markable's share of its entity",
    "ceafm": "markables, with entities paired one to one",
    "ceafe": "entities, paired one to one",
    "blanc": "pairs that corefer, and pairs that do not",
    "lea": "links within entities, weighted by size",
    "sr": "each markable's coreferents found",
    "conll": "the mean of MUC, B³ and CEAF-e",
}
"""What each one counts."""

MATCHING = {
    "exact": "the same words as a gold markable",
    "head": "the same head",
    "overlap": "the same head, and over half of the words",
    "zero": "the governor of a gold zero",
}

SUCCESS_RATE = (
    "The success rate (SR) is the share of a gold markable's coreferents that the response puts "
    "in its entity, averaged over all gold markables."
)
RATES = {
    "sr2": ("SR2", "success rate on gold markables"),
    "sr1": ("SR1", "success rate on detected markables"),
    "gap": ("Gap", "SR2 less SR1, which detection loses"),
}
"""The name and meaning of each, by its attribute of `Testbed`."""
