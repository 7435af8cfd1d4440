"""Values on the story, worked out from the definitions. None is a missing value."""

SHARED_NOUN = """(seqmatch(m1a,m2a) > 0)
&& (m1h.f0 == f0.N )
&& (m2h.f0 == f0.N )"""
REFLEXIVE = """(abs(m2b.stcnum−m1b.stcnum) == 0)
&& (m2h.f3 == f3.reflexive)"""
UNKNOWN = "(m2h.gender == gender.neuter)"  # on the link (0, 4)
AWKWARD = 'it\'s "100%"; -- \\ :x %(y)s ? JOIN AS z, '
QUOTED = '"' + AWKWARD.replace("\\", "\\\\").replace('"', '\\"') + '"'

# By expression, its value on some links (antecedent, anaphor).
LINKS = {
    SHARED_NOUN: {(0, 4): True, (2, 5): True, (0, 1): False, (0, 5): False},
    REFLEXIVE: {(0, 1): True, (2, 3): False, (0, 4): False},
    # Reach
    "m1b": {(2, 5): "The"},
    "m1e": {(2, 5): "thing"},
    "m1a": {(2, 5): "The old dog poor thing"},
    "m1a.pos": {(2, 5): "DET ADJ N ADJ N"},
    "m1a.type": {(2, 5): "definite common common"},
    "m1.words + m2.words": {(2, 5): 7},
    "m1b.previous": {(0, 1): None, (2, 3): "."},
    "m2e.next": {(0, 5): None, (0, 4): "fed"},
    "m1h.governor.lemma": {(0, 1): "see"},
    "m1h.governor.governor.next": {(0, 1): None},
    "m1h.dependents": {(2, 3): "The old thing", (1, 2): None},
    "count(m1h.governor.governor.dependents)": {(0, 1): 0},
    "m2h.wrdnum": {(0, 5): 16},
    "m2.mrknum - m1.mrknum": {(1, 5): 4},
    "m2.stcnum * 10 + m2h.parnum": {(0, 1): 11, (0, 2): 21, (0, 5): 32},
    "m1.docnum": {(0, 1): 2},
    "m1h.sentence.speaker == m2.sentence.speaker": {(0, 4): True, (0, 2): None},
    "m2.sentence.previous.all": {(0, 2): "Émile Smith saw himself .", (0, 1): None},
    "count(m2.paragraph.all)": {(0, 1): 12, (0, 5): 4},
    "m2.paragraph.next.sentence_count": {(0, 1): 1, (0, 5): None},
    "count(d.all)": {(0, 1): 16},
    "distinct(m1a.document.genre)": {(0, 1): 1},
    "d.genre": {(0, 1): "fable"},
    # Operators and missing values
    "m1h == m2h": {(2, 3): True, (2, 5): False},
    'm1h == "dog"': {(2, 3): True, (0, 1): False},
    "m1a != m2a": {(3, 5): True},
    "m1h.gender != m2h.gender": {(0, 1): False, (0, 2): True, (0, 4): None},
    f"{UNKNOWN} && false": {(0, 4): False},
    f"{UNKNOWN} && true": {(0, 4): None},
    f"{UNKNOWN} || true": {(0, 4): True},
    f"{UNKNOWN} || false": {(0, 4): None},
    f"!{UNKNOWN}": {(0, 4): None},
    f"{UNKNOWN} + 1": {(0, 4): None, (0, 5): 2},
    f"if {UNKNOWN} then 1 else 2": {(0, 4): 2, (0, 5): 1},
    f'if {UNKNOWN} then "it"': {(0, 4): None, (0, 5): "it"},
    "(if m1.words > m2.words then m1 else m2).begin": {(2, 3): "The", (1, 5): "the"},
    "1 + 2 * 3 - (4 - 5) - -1": {(0, 1): 9},
    "m1.words <= 2 && m2.words >= 2": {(0, 5): True, (0, 1): False},
    "m2h.pos in [pos.PRON, pos.V]": {(0, 1): True, (0, 2): False},
    'm2h.gender in ["neuter"]': {(0, 4): None},
    "m1.words in [2, 5]": {(0, 1): True, (1, 2): False},
    "m2h in m1a": {(2, 3): True, (2, 5): False},
    "m2h.lemma in m1a.lemma": {(2, 5): True, (0, 5): False},
    "m2h.gender in m1a.gender": {(0, 4): None, (0, 5): False},
    'm1h.pos + "-" + m2h': {(0, 1): "N-himself"},
    # Filters
    "m1a[w.pos == pos.ADJ]": {(2, 3): "old poor", (0, 1): None},
    "count(m1a[w.gender != gender.masculine])": {(2, 3): 1},
    "count(m1a[w.lemma in m2a.lemma])": {(2, 5): 2, (0, 5): 0},
    "m1a[w.wrdnum > m2h.wrdnum]": {(2, 3): "poor thing"},
    "m1a[any(w.dependents[w.pos == pos.DET])]": {(2, 3): "dog"},
    "m1a[any(w.dependents[w.lemma == m2b.lemma])]": {(2, 5): "dog", (2, 4): None},
    "m1a[w.pos == pos.N][w != m1h].lemma": {(2, 3): "thing"},
    # Functions
    "abs(m1.words - m2.words)": {(1, 2): 4},
    "alias(m1, m2)": {(0, 4): True, (0, 3): True, (3, 4): False, (0, 1): False},
    "any(m1a[w.pos == pos.DET])": {(2, 3): True, (0, 1): False},
    "between(m1e, m2b)": {(0, 1): "saw", (2, 3): None},
    "category(m1h.lemma)": {(1, 2): "he"},
    'coalesce(m2h.gender, "none")': {(0, 4): "none", (0, 5): "neuter"},
    "contains(m1, m2)": {(2, 3): True, (0, 1): False},
    "count(m1a)": {(2, 3): 5},
    "distinct(m1a.pos)": {(2, 3): 3},
    "distinct(m1a.gender)": {(4, 5): 0},
    "edit_distance(m1a, m2a)": {(0, 4): 6, (3, 5): 3},
    "exact_match(m1h, m2h)": {(2, 5): True, (0, 4): False},
    "exact_match(m1b, m2b)": {(2, 5): False},
    "exact_match_nocase(m1b, m2b)": {(2, 5): True},
    "first(m1a[w.pos == pos.ADJ])": {(2, 3): "old", (0, 1): None},
    "last(m1a.lemma)": {(2, 3): "thing"},
    "length(m1a)": {(0, 1): 11},
    "lower(m1a)": {(0, 1): "émile smith"},
    r'matches(m1h, "^\w+$")': {(0, 1): True},
    r'matches(m1a, "(?i)\bémile\b")': {(0, 1): True, (1, 2): False},
    'matches(m1h, "^[A-Z]")': {(0, 1): False, (4, 5): True},
    "max(m1.words, m2h.person)": {(0, 1): 3, (0, 2): None},
    "min(m1.words, m2.words)": {(2, 3): 2},
    "missing(m2h.gender)": {(0, 4): True, (0, 5): False},
    "path(m1, m2)": {(0, 1): "nsubj↑↓obj", (2, 3): "", (0, 2): None},
    "path(m1e, m2e.next)": {(0, 1): "flat↑nsubj↑↓_"},
    "path_length(m1e, m2h)": {(0, 1): 3, (2, 3): 1, (0, 2): None},
    "prefix(m1h, 2) + suffix(m2h, 4)": {(0, 1): "Émself", (0, 5): "Émdog"},
    "seqmatch(m1a, m2a)": {(2, 5): 1, (2, 3): 2},
    "seqmatch(lower(m1a), lower(m2a))": {(2, 5): 2},
    "seqmatch(m1a.pos, m2a.pos)": {(0, 4): 1},
    "substring(m2a, m1a)": {(0, 4): True, (2, 5): False},
    "substring_match(m2b, m1a)": {(2, 5): False, (2, 3): True},
    "substring_match_nocase(m1a, m2b)": {(2, 5): True, (0, 5): False},
    "text(m1.words > 1)": {(0, 1): "yes", (1, 2): "no"},
    "word_relation(m1h, m2h)": {
        **{(2, 5): "same", (0, 1): "synonym", (2, 4): "chain", (1, 2): "none"},
    },
    "word_relation(m1e, m2h)": {(2, 5): "hypernym", (0, 1): None},
    "word_relation(m2h, m1e)": {(2, 5): "hyponym"},
    # Trees
    "m1e.ancestors": {(0, 1): "Émile saw", (2, 3): "dog barked"},
    "m1h.subtree": {(2, 3): "The old dog , poor thing", (1, 2): "himself"},
    "count(m1b.previous.subtree) + count(m1h.governor.ancestors)": {(0, 1): 0},
    "m1e.clause": {(0, 1): "saw", (2, 3): "barked"},
    "m2h.clause.subject": {(0, 1): "Émile", (0, 5): "Smith"},
    "m2h.governor.object": {(0, 1): "himself", (0, 2): None},
    "m2h.governor.arguments": {(0, 5): "Smith dog", (0, 2): "dog"},
    "dominates(m1, m2b)": {(2, 3): True, (0, 1): False},
    "dominates(m1, m2)": {(2, 3): False},
    "dominates(m1, m2e.next)": {(0, 5): None},
    "c_commands(m1, m2)": {(0, 1): True, (4, 5): True, (2, 3): False, (0, 5): False},
    "c_commands(m2, m1)": {(0, 1): False},
    # Markables
    "m1.previous.head": {(0, 1): None, (2, 3): "himself"},
    "m2.next.mrknum": {(0, 1): 3, (0, 5): None},
    "m1h.markable.all": {(2, 3): "old dog", (0, 1): "Émile Smith"},
    "missing(m1e.markable)": {(0, 1): True, (1, 2): False},
    "m1.markables.begin": {(2, 3): "old", (3, 4): None},
    "m2.sentence.markables.head": {(0, 1): "Émile himself", (0, 5): "Smith dog"},
    "count(m1.paragraph.markables) * 10 + count(d.markables)": {(0, 1): 46, (4, 5): 26},
    "markables_between(m1, m2).begin": {(0, 4): "himself The old", (2, 4): "old", (0, 1): None},
    "count(markables_between(m2, m1)) + count(markables_between(m1.previous, m2))": {(0, 5): 0},
    "last(markables_between(m1, m2)[mh.lemma == m2h.lemma]).mrknum": {(0, 5): 4, (3, 5): None},
    "d.markables[any(m.markables[any(ma[w == m2b])])].begin": {(0, 3): "The", (0, 2): None},
    "count(markables_between(m1, m2)[m.words <= m1.words && mh.pos == m2h.pos && m.words > 1])": {
        **{(0, 5): 1, (2, 5): 1, (3, 5): 0},
    },
    "m2 in m1.markables": {(2, 3): True, (2, 4): False},
    # Morphology
    "m1h.feats.Number": {(0, 1): "Sing", (1, 2): None, (4, 5): None},
    "m1h.feats.Number[psor]": {(1, 2): "Plur", (0, 1): None},
    "m1h.feats.PronType": {(1, 2): "Int,Rel"},
    '"Rel" in m1b.feats.PronType': {(1, 2): True, (2, 3): False, (0, 1): None},
    '"Int" in m1a.feats.PronType': {(1, 2): True, (2, 3): False, (0, 1): False},
    "m1.sentence.all.feats.Case": {(0, 1): "Acc", (2, 3): "Nom", (4, 5): None},
    # Sums and extremes
    "sum(m1.sentence.all.weight)": {(0, 1): 2.5, (2, 3): 0},
    "mean(m1.sentence.all.weight)": {(0, 1): 1.25, (2, 3): None},
    "mean(m1.sentence.all.rare)": {(0, 1): 0.5},
    "min(markables_between(m1, m2).words)": {(1, 4): 2, (0, 1): None},
    "max(d.all.weight)": {(0, 1): 2},
    "sum(m1a.(length(w)))": {(2, 3): 18},
    "max(m1a.(w.wrdnum - m2h.wrdnum))": {(2, 3): 4},
    "sum(m1a.(m2.words))": {(2, 3): 10},
    "sum(m1h.dependents.(0.1))": {(2, 3): 0.1 + 0.1 + 0.1},
    "sum(m1e.ancestors.(if w == m1h then 1e15 else 0.06)) - 1e15": {(2, 3): 0},
    # The user's columns
    "m1h.weight + m2h.f10": {(0, 1): 2.5, (0, 2): None},
    "m2h.f11 == Colour.brown": {(0, 2): True, (0, 1): None},
    "m1h.rare && !m2h.f12": {(0, 1): True, (1, 2): False, (0, 2): None},
    "m1.salience": {(0, 1): 0.25, (1, 2): None},
    "link.cosine": {(2, 5): 0.75, (0, 4): 0.5, (0, 1): None},
    "link.verdict": {(2, 5): "sure", (0, 4): None},
    "count(m1a[w.wrdnum < link.cosine * 10])": {(2, 5): 2, (0, 1): 0},
    # Where databases have habits of their own
    'lower("ÉΣΟΣ ДА İẞ")': {(0, 1): "éσος да i̇ß"},
    "m1.words / m2.words": {(2, 3): 2.5},
    "7 / 2": {(0, 1): 3.5},
    "m1.words / (m2.words - 1)": {(0, 1): None},
    "1 / 0": {(0, 1): None},
    "9999 * 9999 * 9999 * 9999": {(0, 1): 9999.0**4},
    "0.1 + 0.2 == 0.3": {(0, 1): False},
    f'edit_distance("{"é" * 300}", "{"é" * 290}" + m2h)': {(0, 5): 10},
    QUOTED: {(0, 1): AWKWARD},
    f"m1h + {QUOTED}": {(0, 1): "Émile" + AWKWARD},
    f"m1h in [{QUOTED}, 'dog']": {(0, 1): False, (2, 3): True},
    'substring("%", m1h) || substring("_", m1h)': {(0, 1): False},
    r'matches("a\\b", "^a\\\\b$")': {(0, 1): True},
}

# By level and expression, its value on every row.
ATOMIC = {
    "word": {
        "length(w) + w.stcnum": [6, 6, 4, 8, 2, 5, 5, 5, 8, 3, 6, 7, 8, 6, 6, 6],
        "count(w.dependents)": [1, 0, 3, 0, 0, 0, 0, 3, 1, 0, 0, 2, 0, 2, 0, 1],
    },
    "markable": {
        'mb.lemma == "the"': [False, False, True, False, False, True],
        "count(ma[w != mh]) + m.mrknum": [2, 2, 7, 5, 5, 7],
    },
    "sentence": {"s.all[w.pos == pos.V]": ["saw", "barked", "fed"], "s.parnum": [1, 1, 2]},
    "paragraph": {"distinct(p.all.lemma)": [12, 4], "missing(p.next)": [False, True]},
    "document": {"count(d.all[w.pos == pos.N]) / count(d.all)": [0.375], "d.genre": ["fable"]},
}

# By parse (see sentences.py) and word, its subject, object, arguments and clause.
PREDICATES = {
    "Ann/PROPN/2/nsubj came/VERB/0/root and/CCONJ/4/cc tried/VERB/2/conj to/PART/6/mark "
    "start/VERB/4/xcomp singing/VERB/6/xcomp hymns/NOUN/7/obj": {
        "Ann": (None, None, None, "came"),
        "tried": ("Ann", None, "Ann start", "tried"),
        "singing": ("Ann", "hymns", "Ann hymns", "singing"),
        "hymns": (None, None, None, "singing"),
    },
    "Ann/PROPN/2/nsubj told/VERB/0/root Bob/PROPN/2/iobj to/PART/5/mark sit/VERB/2/xcomp "
    "and/CCONJ/7/cc wait/VERB/5/conj": {
        "told": ("Ann", None, "Ann Bob sit", "told"),
        "wait": ("Bob", None, "Bob", "wait"),
    },
    "We/PRON/2/nsubj promise/VERB/0/root Bob/PROPN/2/iobj to/PART/5/mark go/VERB/2/xcomp": {
        "go": ("We", None, "We", "go"),
    },
    "Bob/PROPN/3/nsubj:pass was/AUX/3/aux:pass made/VERB/0/root to/PART/5/mark go/VERB/3/xcomp": {
        "go": ("Bob", None, "Bob", "go"),
    },
    "Ann/PROPN/2/nsubj bought/VERB/0/root and/CCONJ/4/cc ate/VERB/2/conj figs/NOUN/2/obj "
    "and/CCONJ/7/cc nuts/NOUN/5/conj and/CCONJ/9/cc left/VERB/2/conj": {
        "ate": ("Ann", "figs", "Ann figs", "ate"),
        "left": ("Ann", None, "Ann", "left"),
        "nuts": (None, None, None, "bought"),
    },
    "Ann/PROPN/2/nsubj left/VERB/0/root and/CCONJ/5/cc it/PRON/5/expl rained/VERB/2/conj "
    "and/CCONJ/8/cc Bob/PROPN/8/nsubj wept/VERB/2/conj": {
        "rained": (None, None, None, "rained"),
        "wept": ("Bob", None, "Bob", "wept"),
    },
    "She/PRON/3/nsubj is/AUX/3/cop wise/ADJ/0/root and/CCONJ/5/cc kind/ADJ/3/conj": {
        "She": (None, None, None, "wise"),
        "kind": ("She", None, "She", "kind"),
    },
    "Truth/NOUN/4/nsubj:outer is/AUX/4/cop he/PRON/4/nsubj met/VERB/0/root men/NOUN/4/obj "
    "who/PRON/7/nsubj lie/VERB/5/acl:relcl": {
        "met": ("he", "men", "Truth he men", "met"),
        "who": (None, None, None, "lie"),
    },
}

# By parse, whether the first word c-commands the second.
C_COMMAND = {
    "He/PRON/2/nsubj loves/VERB/0/root Bob's/PROPN/4/nmod:poss mother/NOUN/2/obj": {
        **{("He", "Bob's"): True, ("He", "mother"): True, ("He", "loves"): True},
        **{("mother", "He"): False, ("mother", "Bob's"): False, ("Bob's", "mother"): False},
        **{("He", "He"): False, ("loves", "He"): False},
    },
    "Bob's/PROPN/2/nmod:poss mother/NOUN/3/nsubj showed/VERB/0/root him/PRON/3/iobj "
    "himself/PRON/3/obj": {
        **{("Bob's", "him"): False, ("him", "Bob's"): False, ("mother", "Bob's"): False},
        **{("him", "himself"): True, ("himself", "him"): False},
    },
    "When/SCONJ/3/mark Bob/PROPN/3/nsubj came/VERB/5/advcl he/PRON/5/nsubj hit/VERB/0/root "
    "her/PRON/5/obj before/SCONJ/9/mark Ann/PROPN/9/nsubj left/VERB/5/advcl": {
        **{("he", "Bob"): False, ("Bob", "he"): False, ("he", "Ann"): True, ("her", "Ann"): False},
    },
    "She/PRON/2/nsubj met/VERB/0/root him/PRON/2/obj called/VERB/2/conj Bob/PROPN/4/obj "
    "and/CCONJ/8/cc Ann/PROPN/8/nsubj wept/VERB/2/conj": {
        **{("She", "Bob"): True, ("him", "Bob"): False, ("She", "Ann"): False},
    },
}

TABLES = f'''
list pets = """
dog
old dog
{AWKWARD.strip()}
"""
table size = """
dog\t0.1
thing\t1.0000000000000002
Émile\t-3
"""
category table code = """
dog-N\t007
Smith-N\tnull
"""
let among(word, words) = word.lemma in words
'''

# As LINKS, after TABLES.
LOOK_UPS = {
    "m1h.lemma in pets": {(2, 3): True, (0, 1): False},
    "m2 in pets": {(2, 3): True, (0, 5): False},
    "m1h.gender in pets": {(4, 5): None},
    "among(m1h, size)": {(0, 1): True, (1, 2): False},
    f"prefix({QUOTED}, {len(AWKWARD) - 1}) in pets": {(0, 1): True},
    "m1a[w.lemma in pets]": {(2, 3): "dog"},
    "sum(pets(m1a))": {(2, 3): 1, (0, 1): 0},
    "size(m1h)": {(0, 1): -3, (2, 3): 0.1, (1, 2): None},
    "max(size(m1a.lemma))": {(2, 3): 1.0000000000000002},
    'code(m1h + "-" + m1h.pos)': {(2, 3): "007", (4, 5): "null", (0, 1): None},
    'code(m1h + "-N") == code.null': {(2, 3): False, (4, 5): True},
}
