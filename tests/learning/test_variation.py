from pathlib import Path

import pytest

FEATURES = """
distance: m2.mrknum - m1.mrknum
rare: m2.mrknum == 12 && d.docnum == 9
by_document: d.docnum
zero_or_missing: if m1.mrknum == 1 then 0
true_or_missing: if m1.mrknum == 1 then true
language: d.language
one: 1
unknown: m1h.synsets
impossible: m1h.gender == m2h.number
ordered: m1b.wrdnum <= m2b.wrdnum
size: count(e1)
has_entity: any(e1)
"""


@pytest.mark.parametrize("classifier", ["ranker", "tree", "maxent"])
def test_training_names_the_features_that_never_vary(sucre, workspace, classifier):
    Path("f.fdl").write_text(FEATURES)
    err = sucre("train --corpus demo-train --features f.fdl --out m --classifier", classifier).err
    assert (
        "These features never vary in the training documents:\n"
        "  always missing: unknown\n"
        "  always the same: language, one\n"
        f"  always true: ordered{', has_entity' * (classifier == 'ranker')}\n"
        "  never true: impossible\n"
    ) in err


def test_the_detectors_features_too(sucre, workspace):
    Path("f.fdl").write_text("distance: m2.mrknum - m1.mrknum")
    Path("d.fdl").write_text("markable tag: mh.pos\nmarkable huge: m.words > 99")
    options = "--features f.fdl --detector-features d.fdl --markables detected --classifier tree"
    err = sucre(f"train --corpus demo-train --out m {options}").err
    assert "of the detector never vary in the training documents:\n  never true: huge\n" in err
    assert err.count("never vary") == 1
