"""Matrix products whose result for a document does not depend on the others in its batch."""

from itertools import pairwise

import numpy as np

from sucre.corpus.table import Array, group_starts


def product(rows: Array, weights: Array, owners: Array | None = None) -> Array:
    """`rows @ weights`, apart for each run of equal `owners`.

    BLAS picks its method by a matrix's shape, and each method rounds in its own way.
    """
    if owners is None:
        return np.asarray(rows @ weights)
    result = np.empty((len(rows), *weights.shape[1:]), np.result_type(rows, weights))
    for start, stop in pairwise([*group_starts(owners).tolist(), len(rows)]):
        np.matmul(rows[start:stop], weights, out=result[start:stop])
    return result
