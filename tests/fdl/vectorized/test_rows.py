import numpy as np

from sucre.fdl.compiler import compile_text
from sucre.fdl.vectorized.evaluator import Evaluator
from tests.fdl.story import story


def test_a_detectors_candidates_need_not_be_in_text_order():
    document = story()
    candidates = document.with_markables(document.markables.take(np.array([3, 5, 0, 2])))
    (feature,) = compile_text("markable inside: m.markables.begin").at("markable")
    found = Evaluator(candidates).atomic("markable").python(feature.tree)
    assert found.tolist() == [None, None, None, "old"]
