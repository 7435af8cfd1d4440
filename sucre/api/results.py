"""Methods that show how a run did, and why."""

from pathlib import Path

import pandas as pd

from sucre.analysis.explain.reasons import Depth
from sucre.api.arguments import File, Names, check_scoring, optional_path, optional_text
from sucre.api.findings import Findings, error_findings, explanation_findings, model_findings
from sucre.api.scores import score_frame
from sucre.api.session import Session
from sucre.jobs import explain as explanation
from sucre.jobs import load as corpora
from sucre.jobs.errors import Selection, run_errors
from sucre.jobs.report import ReportOptions, write_report
from sucre.jobs.score import score_run
from sucre.jobs.view import view_document
from sucre.pipeline.model_summary import describe_model
from sucre.pipeline.options import Match, Mode, repeated
from sucre.report.html.document_view import DocumentView


class ResultMethods(Session):
    def score(
        self, *, run: str, match: Match = "exact", singletons: bool = True, mode: Mode | None = None
    ) -> pd.DataFrame:
        """Score a run against its corpus: recall, precision and f1 by metric, in percent."""
        check_scoring(match, mode)
        scores = score_run(self._database, run, match, singletons, mode, self._progress)
        return score_frame(scores.total)

    def chains(
        self,
        *,
        run: str | None = None,
        corpus: str | None = None,
        document: str | None = None,
        singletons: bool = False,
    ) -> pd.DataFrame:
        """A row for each markable of a run's chains, or of a corpus's gold ones."""
        rows = [
            (each.name, each.markables["entity"][row], each.markables["id"][row], each.text(row))
            for each in corpora.select_documents(self._database, corpus, run, document)
            for chain in each.chains()
            if singletons or len(chain) > 1
            for row in chain
        ]
        return pd.DataFrame(rows, columns=["document", "entity", "markable_id", "text"])

    def view(
        self,
        *,
        run: str | None = None,
        corpus: str | None = None,
        document: str | None = None,
        match: Match = "exact",
    ) -> DocumentView:
        """A document for a notebook to show: a run beside the key, or a corpus's gold chains."""
        check_scoring(match)
        return view_document(self._database, corpus, run, document, match)

    def errors(
        self,
        *,
        run: str,
        kind: str | None = None,
        form: str | None = None,
        examples: int | None = None,
        match: Match = "exact",
        singletons: bool = True,
    ) -> Findings:
        """A run's errors. Returns the frames `counts` and `examples`, which by default has all."""
        check_scoring(match)
        selection = Selection(kind, form, examples)
        found = run_errors(self._database, run, match, singletons, selection, self._progress)
        return error_findings(found, selection.brief())

    def explain(
        self,
        *,
        run: str | None = None,
        corpus: str | None = None,
        model: File | None = None,
        rules: File | None = None,
        markable: int | None = None,
        document: str | None = None,
        text: str | None = None,
        occurrence: int | None = None,
        candidates: int = 5,
        reasons: int = 8,
        depth: int = 4,
        match: Match = "exact",
        trust: Names = (),
    ) -> Findings:
        """Why a markable was resolved as it was: the frames `candidates` and `reasons`.

        For a model alone, what it has learned: the frames `most_used` and `rules`.
        """
        check_scoring(match)
        others = run, corpus, rules, markable, document, text, occurrence
        if model and all(each is None for each in others):
            return model_findings(describe_model(Path(model), depth, repeated(trust)))
        subject = explanation.Subject(run, corpus, optional_path(model), rules, repeated(trust))
        number = None if markable is None else int(markable)  # a frame's ids are NumPy's
        wanted = explanation.Wanted(number, document, text, occurrence)
        shown = Depth(candidates, reasons=reasons)
        found = explanation.explain(self._database, subject, wanted, match, shown, self._progress)
        return explanation_findings(found)

    def report(
        self,
        *,
        run: str,
        out: File = "report.html",
        against: str | None = None,
        match: Match = "exact",
        singletons: bool = True,
        testbed: bool = True,
        gold_corpus: str | None = None,
        pipeline: File | None = None,
        reasons: bool = True,
        trust: Names = (),
    ) -> None:
        """Write one page with a run's scores, errors, documents and explanations."""
        check_scoring(match)
        preprocessing = gold_corpus, optional_text(pipeline)
        options = ReportOptions(
            against, match, singletons, testbed, reasons, repeated(trust), *preprocessing
        )
        write_report(self._database, run, Path(out), options, self._progress)
