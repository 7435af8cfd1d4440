"""Union-find, by which the readers turn links into entities."""


class DisjointSets:
    """Union-find over markables, numbered from 0."""

    def __init__(self, size: int) -> None:
        self._parents = list(range(size))

    def find(self, markable: int) -> int:
        parents = self._parents
        while parents[markable] != markable:
            parents[markable] = parents[parents[markable]]
            markable = parents[markable]
        return markable

    def join(self, first: int, second: int) -> bool:
        """Merge their sets. Returns whether those were different."""
        first, second = sorted((self.find(first), self.find(second)))
        self._parents[second] = first
        return first != second
