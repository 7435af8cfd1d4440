"""Maximum-weight bipartite matching, for CEAF and for pairing markables."""

import numpy as np

from sucre.corpus.table import Array


def best_cells(rows: Array, columns: Array, weights: Array) -> Array:
    """The indices of the cells of greatest total weight that share no row and no column.

    The weights are positive, and no cell is given twice.
    """
    if all(np.bincount(each).max(initial=0) <= 1 for each in (rows, columns)):
        return np.arange(len(rows))
    # Imported late, as it takes longer than scoring a small corpus does.
    from scipy.sparse import csr_matrix
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    # SciPy matches every row, so each gets a spare column that stands for "unmatched". It takes a
    # weight of 0 for no cell, so all weights are raised by 1.
    every, width = np.arange(rows.max() + 1), columns.max() + 1
    cells = np.append(rows, every), np.append(columns, width + every)
    graph = csr_matrix((1 + np.append(weights, np.zeros(len(every))), cells))
    matched = min_weight_full_bipartite_matching(graph, maximize=True)[1]
    return np.flatnonzero(matched[rows] == columns)
