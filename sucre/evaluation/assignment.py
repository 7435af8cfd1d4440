"""The best one-to-one assignment in a sparse table of weights.

SciPy's solvers take longer to import than this one takes to score a corpus.
"""

from heapq import heappop, heappush

import numpy as np

from sucre.corpus.table import Array

NO_CELL = -1


def best_cells(rows: Array, columns: Array, weights: Array) -> Array:
    """The cells of greatest total weight that share no row and no column, as indices.

    `rows` is sorted and the weights are positive. Earlier cells win a simple tie.
    """
    if not len(rows):
        return np.zeros(0, dtype=np.int64)
    by_weight = np.argsort(-weights, kind="stable")
    favourites = by_weight[np.sort(np.unique(rows[by_weight], return_index=True)[1])]
    granted = np.zeros(len(favourites), dtype=bool)
    granted[np.unique(columns[favourites], return_index=True)[1]] = True
    if granted.all():
        return favourites
    assignment = _Assignment(rows, columns, weights, favourites)
    for cell in favourites[granted].tolist():
        assignment.take(cell)
    for row in rows[favourites[~granted]].tolist():
        assignment.add(row)
    return np.array(list(assignment.cell_of_column.values()), dtype=np.int64)


class _Assignment:
    """The Hungarian method by shortest augmenting paths, which visits only contested cells.

    A cell's slack, its row's profit plus its column's price less its weight, is never negative,
    and is zero where the cell is taken.
    """

    def __init__(self, rows: Array, columns: Array, weights: Array, favourites: Array) -> None:
        self.rows: list[int] = rows.tolist()
        self.columns: list[int] = columns.tolist()
        self.weights: list[float] = weights.tolist()
        self.bounds: list[int] = np.searchsorted(rows, np.arange(rows[-1] + 2)).tolist()
        self.profits = {self.rows[cell]: self.weights[cell] for cell in favourites.tolist()}
        self.prices = [0.0] * (int(columns.max()) + 1)
        self.cell_of_row: dict[int, int] = {}
        self.cell_of_column: dict[int, int] = {}

    def take(self, cell: int) -> None:
        self.cell_of_row[self.rows[cell]] = self.cell_of_column[self.columns[cell]] = cell

    def add(self, new_row: int) -> None:
        """Seat one more row, moving or dropping others where that gains weight."""
        row, cell, reached = self._cheapest_path(new_row)
        while True:
            vacated = self.cell_of_row.pop(row, NO_CELL)
            if cell != NO_CELL:
                self.take(cell)
            if row == new_row:
                return
            cell = reached[self.columns[vacated]]
            row = self.rows[cell]

    def _cheapest_path(self, row: int) -> tuple[int, int, dict[int, int]]:
        """Search by slack for a row that can move to a free column, or go without one.

        Gives that row, its new cell or NO_CELL, and the cell that reached each column on the way.
        """
        columns, prices, weights = self.columns, self.prices, self.weights
        taken = self.cell_of_column
        reached: dict[int, int] = {}
        distances: dict[int, float] = {}
        # Of equal distances, a free column comes first, then the row that was reached first.
        queue: list[tuple[float, bool, int, int, int]] = []
        distance = 0.0
        while True:
            distances[row] = distance
            dropping = distance + self.profits[row]
            heappush(queue, (dropping, False, len(distances), row, NO_CELL))
            for cell in range(self.bounds[row], self.bounds[row + 1]):
                column = columns[cell]
                if column not in reached:
                    moving = dropping + prices[column] - weights[cell]
                    heappush(queue, (moving, column in taken, len(distances), row, cell))
            distance, contested, _, row, cell = heappop(queue)
            while contested and columns[cell] in reached:
                distance, contested, _, row, cell = heappop(queue)
            if not contested:
                self._reprice(distances, distance)
                return row, cell, reached
            reached[columns[cell]] = cell
            row = self.rows[taken[columns[cell]]]

    def _reprice(self, distances: dict[int, float], length: float) -> None:
        for row, distance in distances.items():
            self.profits[row] -= length - distance
            if row in self.cell_of_row:
                self.prices[self.columns[self.cell_of_row[row]]] += length - distance
