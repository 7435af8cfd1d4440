"""Random documents, and random expressions that are well typed."""

import re

from hypothesis import strategies as st

from sucre.corpus.document import Document, Markable, markable_table
from sucre.corpus.table import Table, integers, objects

STRINGS = ["a", "A", "the", "é", "É", "e\u0301", "ΟΔΟΣ", "οδος", "İ", "ß", "Дом", "中文", "😀"]
STRINGS += ["1", "01", "1.0", "", " a", "a\n", "%", "_", "'", "\\"]
PATTERNS = [r"^\w+$", r"\d", r"(?i)^[éд]", r"^.$", r"\ba\b", r"[^a-z]{2,}", r"\s|%", r"(?<!a)\W"]


def _quoted(text):
    return '"' + text.replace("\\", "\\\\").replace("\n", "") + '"'


# By type, the simplest expressions, and the forms that are filled in with others.
ATOMS = {
    "bool": ["true", "false", "m1h.empty"],
    "num": ["0", "1", "2", "-3", "0.1", "1e9", "m1.words"],
    "str": [*map(_quoted, STRINGS), "m1h.lemma", "m2b.string", "m2h.lemma", "d.genre"],
    "word": ["m1h", "m2h", "m1b", "m2e"],
    "mark": ["m1", "m2"],
    "words": ["m1a", "m2a", "d.all"],
    "strs": ["m1a.lemma", "m2a.string"],
    "marks": ["d.markables", "markables_between(m1, m2)", "m1.markables"],
    "nums": ["m1a.person", "d.all.(w.wrdnum / 7)"],
}
FORMS = {
    "bool": [
        *("(<bool> && <bool>)", "(<bool> || <bool>)", "(!<bool>)", "(<bool> == <bool>)"),
        *("(<num> < <num>)", "(<num> >= <num>)", "(<num> == <num>)", "(<bool> != <num>)"),
        *("(<str> == <str>)", "(<word> != <word>)", "(<mark> == <mark>)", "(<words> == <str>)"),
        *("(<str> in <strs>)", "(<word> in <words>)", "(<num> in <words>.person)"),
        *("(<bool> in <words>.empty)", '(<str> in ["a", "1", "É"])', "(<num> in [1, 0.1])"),
        *("(<bool> in [true])", "(<num> in [true])", "<word>.empty", "last(<words>.empty)"),
        *("missing(<str>)", "missing(<word>)", "missing(<bool>)", "missing(<num>)", "any(<words>)"),
        *("substring(<str>, <str>)", "contains(<mark>, <mark>)", "alias(<mark>, <mark>)"),
        *("dominates(<word>, <word>)", "c_commands(<word>, <mark>)", "(<mark> in <marks>)"),
        *("(<str> in <word>.feats.PronType)", '("Rel" in <words>.feats.PronType)'),
        *(f"matches(<str>, {_quoted(pattern)})" for pattern in PATTERNS),
    ],
    "num": [
        *("(<num> + <num>)", "(<num> - <num>)", "(<num> * <num>)", "(<num> / <num>)"),
        *("(-<num>)", "(<bool> + <bool>)", "(<bool> / <num>)", "abs(<num>)", "min(<num>, <num>)"),
        *("<word>.person", "<word>.wrdnum", "<word>.stcnum", "<word>.parnum", "<word>.docnum"),
        *("<mark>.mrknum", "<mark>.words", "count(<words>)", "count(<strs>)", "length(<str>)"),
        *("distinct(<strs>)", "distinct(<words>.person)", "distinct(<words>.sentence)"),
        *("seqmatch(<strs>, <strs>)", "seqmatch(<words>, <mark>)", "first(<words>.stcnum)"),
        *("distinct(<words>.document)", "edit_distance(<str>, <str>)"),
        *("path_length(<word>, <word>)", "count(<marks>)", "distinct(<marks>.head)"),
        *("sum(<nums>)", "mean(<nums>)", "min(<nums>)", "max(<nums>)", "sum(<words>.empty)"),
    ],
    "str": [
        *("<word>.lemma", "<word>.string", "<word>.deprel", "<mark>.alias", "(<str> + <str>)"),
        *("lower(<str>)", "prefix(<str>, 2)", "suffix(<str>, 2)", "text(<bool>)", "text(<strs>)"),
        *("first(<strs>)", "path(<word>, <word>)", "<word>.sentence.next.speaker"),
        *("<word>.feats.Number", "<word>.feats.Number[psor]", "text(<words>.feats.PronType)"),
    ],
    "word": [
        *("<word>.next", "<word>.previous", "<word>.governor", "<mark>.head", "<mark>.end"),
        *("first(<words>)", "last(<words>)", "<word>.clause", "<word>.subject", "<word>.object"),
    ],
    "mark": [
        *("<mark>.next", "<mark>.previous", "<word>.markable", "first(<marks>)", "last(<marks>)"),
    ],
    "marks": [
        *("<mark>.markables", "<word>.sentence.markables", "<mark>.paragraph.markables"),
        *("markables_between(<mark>, <mark>)", "<words>.markable", "<marks>.next"),
        *["<marks>[<mark_test>]"] * 2,
    ],
    "nums": [
        *("<words>.person", "<marks>.mrknum", "<words>.(<word_number>)", "<marks>.(m.words / 3)"),
    ],
    "words": [
        *("<mark>.all", "<word>.dependents", "<word>.sentence.all", "<word>.paragraph.all"),
        *("between(<word>, <word>)", "<words>.governor", "<words>.next", *["<words>[<test>]"] * 4),
        *("<word>.ancestors", "<word>.subtree", "<word>.arguments", "<marks>.head"),
    ],
    "strs": ["<words>.lemma", "lower(<strs>)", "<words>.deprel", "<words>.document.genre"],
}
for kind in ("bool", "num", "str", "word", "mark"):
    FORMS[kind] += [f"coalesce(<{kind}>, <{kind}>)", f"(if <bool> then <{kind}>)"]
    FORMS[kind] += [f"(if <bool> then <{kind}> else <{kind}>)"]
IN_FILTER = {"word": ["w", "w", "w", "m1h"], "str": ["w.lemma", "m2h.lemma"], "bool": ["w.empty"]}
IN_MARKABLE_FILTER = {"mark": ["m", "m", "m2"], "word": ["mh", "me", "m1h"], "bool": ["mh.empty"]}
BINDERS = {
    "test": ("bool", IN_FILTER),
    "word_number": ("num", IN_FILTER),
    "mark_test": ("bool", IN_MARKABLE_FILTER),
}
RELATIONS = ["nsubj", "nsubj:outer", "obj", "iobj", "conj", "conj", "xcomp", "advcl", "cop", None]
FEATS = ["Number=Sing|PronType=Int,Rel", "Number[psor]=Plur|XNumber=1", "PronType=a|Number=", None]


def _expression(random, kind, depth, atoms):
    if kind in BINDERS:
        kind, atoms = BINDERS[kind][0], atoms | BINDERS[kind][1]
    if depth == 0 or random.random() < 0.1:
        return random.choice(atoms[kind])
    form = random.choice(FORMS[kind])
    return re.sub(r"<(\w+)>", lambda hole: _expression(random, hole[1], depth - 1, atoms), form)


@st.composite
def expressions(draw):
    random = draw(st.randoms(use_true_random=True))
    kind = draw(st.sampled_from(["bool", "num", "str"]))
    return _expression(random, kind, draw(st.sampled_from([3, 2, 4, 1])), ATOMS)


def _column(draw, size, values):
    return objects(draw(st.lists(st.sampled_from(values), min_size=size, max_size=size)))


@st.composite
def _markables(draw, size):
    words = sorted(draw(st.sets(st.integers(0, size - 1), min_size=1, max_size=3)))
    parts = tuple((word, word) for word in words) if words[1:] and draw(st.booleans()) else None
    return Markable(words[0], words[-1], draw(st.sampled_from(words)), None, parts)


@st.composite
def documents(draw, longest=4):
    lengths = draw(st.lists(st.integers(1, longest), min_size=1, max_size=3))
    sentences, governors = [], []
    for sentence, length in enumerate(lengths):
        order = draw(st.permutations(range(len(sentences), len(sentences) + length)))
        above = {word: draw(st.sampled_from([*order[:i], -1])) for i, word in enumerate(order)}
        governors += [above[word] for word in sorted(order)]
        sentences += [sentence] * length
    size = len(sentences)
    strings = draw(st.lists(st.sampled_from(STRINGS), min_size=2, max_size=6))
    words = Table(size, {"sentence": integers(sentences), "governor": integers(governors)})
    words["string"] = _column(draw, size, strings)
    words["lemma"] = _column(draw, size, [*strings, None])
    words["deprel"] = _column(draw, size, RELATIONS)
    words["pos"] = _column(draw, size, ["V", "N", None])
    words["feats"] = _column(draw, size, FEATS)
    words["person"] = _column(draw, size, [1, 3, 0, None])
    words["empty"] = _column(draw, size, [False, True, None])
    markables = markable_table(draw(st.lists(_markables(size), min_size=2, max_size=4)))
    markables["alias"] = _column(draw, len(markables), [*strings, None])
    markables["words"] = _column(draw, len(markables), [1, 2, None])
    paragraphs = integers(sentence // 2 for sentence in range(len(lengths)))
    speakers = _column(draw, len(lengths), ["Ann", None])
    return Document(
        "random",
        Table(paragraphs[-1] + 1),
        Table(len(lengths), {"paragraph": paragraphs, "speaker": speakers}),
        words,
        markables,
        {"genre": draw(st.sampled_from(["news", None]))},
    )


@st.composite
def tangled_documents(draw):
    """With some governors changed at random: to the word itself, a cycle or another sentence."""
    document = draw(documents(longest=7))
    word = st.integers(0, len(document.words) - 1)
    for dependent, governor in draw(st.lists(st.tuples(word, word), max_size=4)):
        document.words["governor"][dependent] = governor
    return document
