"""Past a limit there is a message, never a traceback or a long wait."""

import pytest

from sucre.corpus.errors import SucreError
from sucre.fdl.compiler import compile_text


def lets(first, step, count=60):
    return "\n".join([first, *(step.format(n=n + 1, last=n) for n in range(count))])


TOO_LARGE = {
    "open brackets": "(" * 100_000,
    "brackets": "(" * 20_000 + "1" + ")" * 20_000,
    "sum": "1" + " + 1" * 5_000,
    "dots": "m1h" + ".next" * 5_000,
    "doubling": lets("let a0 = 1", "let a{n} = a{last} + a{last}"),
    "squaring": lets("let f0(x) = x + x", "let f{n}(x) = f{last}(f{last}(x))") + "\nf20(1)",
    "discarding": lets(
        "let pick(x, y) = x\nlet f0(x) = x", "let f{n}(x) = pick(f{last}(x + 1), f{last}(x + 2))"
    )
    + "\nf40(1)",
    "calls": lets("let f0(x) = x", "let f{n}(x) = f{last}(x)", 500) + "\nf500(1)",
    "attributes": lets("word a0: 1", "word a{n}: w.next.a{last}", 110),
    "statements": "1\n" * 2_001,
}


@pytest.mark.parametrize("name", TOO_LARGE)
def test_a_source_past_the_limits(name):
    with pytest.raises(SucreError, match=r"never closed|levels deep|over 2,000 statements"):
        compile_text(TOO_LARGE[name])
