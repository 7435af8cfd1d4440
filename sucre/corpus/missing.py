"""Which values of a column are missing."""

import numpy as np

from sucre.corpus.table import Array


def missing(values: Array) -> Array:
    """None in an object column, and NaN in a float one."""
    if values.dtype == object:
        # `is None` for the whole column: a copy of its addresses is compared, and never followed.
        return np.asarray(np.frombuffer(values.tobytes(), np.uintp) == id(None))
    return np.isnan(values) if values.dtype.kind == "f" else np.zeros(len(values), dtype=bool)
