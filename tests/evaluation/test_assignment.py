import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from sucre.evaluation.assignment import best_cells


@pytest.mark.parametrize("levels", [1, 3, 1000])
def test_finds_the_total_that_a_dense_solver_finds(levels):
    random = np.random.default_rng(levels)
    for _ in range(200):
        shape = random.integers(1, 25, 2)
        table = random.integers(1, levels + 1, shape) / 7 * (random.random(shape) < random.random())
        rows, columns = np.nonzero(table)
        cells = best_cells(rows, columns, table[rows, columns])
        assert len(set(rows[cells])) == len(set(columns[cells])) == len(cells)
        best = table[linear_sum_assignment(table, maximize=True)].sum()
        assert table[rows[cells], columns[cells]].sum() == pytest.approx(best)


def test_gives_up_the_heaviest_cell_for_two_lighter_ones():
    cells = best_cells(np.array([0, 0, 1]), np.array([0, 1, 0]), np.array([3, 2, 2]))
    assert sorted(cells) == [1, 2]
