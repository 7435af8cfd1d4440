"""Both databases give NumPy's values, whatever the expression and the document."""

from hypothesis import given
from hypothesis import strategies as st

from tests.fdl.engines import Engines
from tests.fdl.strategies import documents, expressions


def test_the_back_ends_agree(connection):
    @given(st.lists(documents(), min_size=1, max_size=2), st.tuples(*[expressions()] * 4))
    def check(corpus, features):
        transaction = connection.begin_nested()
        try:
            engines = Engines(connection, corpus)
            program = engines.compile("\n".join(f"f{i}: {f}" for i, f in enumerate(features)))
            expected = engines.numpy(program)
            assert engines.sql(program) == expected
            assert engines.printed_sql(program) == expected
        finally:
            transaction.rollback()

    check()
