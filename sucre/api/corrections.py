"""Methods for annotators' runs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from sucre.api.session import Names, Session, repeated
from sucre.corpus.choices import Match

if TYPE_CHECKING:
    import pandas as pd

    from sucre.api.frames import Findings


class CorrectionMethods(Session):
    def accept(self, *, run: str, document: Names = ()) -> pd.DataFrame:
        """Make a run's finished documents, or the named ones, the gold.

        Returns a row of counts, with the name of the run that holds the `former` gold, if any.
        """
        from sucre.jobs.accept import accept

        return self._present(accept(self._database, run, repeated(document), self._progress))

    def agree(
        self, run: str, other: str, *, match: Match = "exact", singletons: bool = True
    ) -> Findings:
        """How far two runs agree, with no gold. Returns the frames `total` and `documents`."""
        from sucre.jobs.agree import agree

        with self._open_run(run, match, singletons, "full") as stored:
            return self._present(agree(stored, other, self._progress))
