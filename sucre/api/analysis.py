"""Methods that show how well a run or a stage does, and why."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from sucre.api.session import (
    Cache,
    File,
    Names,
    Session,
    checked_device,
    optional_path,
    optional_text,
    repeated,
)
from sucre.corpus.choices import DetectorName, Markables, Match, Mode, Zeros
from sucre.corpus.errors import SucreError

if TYPE_CHECKING:
    import pandas as pd

    from sucre.api.frames import Findings
    from sucre.report.html.document_view import DocumentView


class AnalysisMethods(Session):
    def score(
        self, *, run: str, match: Match = "exact", singletons: bool = True, mode: Mode | None = None
    ) -> pd.DataFrame:
        """Score a run against its corpus: recall, precision and f1 by metric, in percent."""
        from sucre.jobs.score import score

        with self._open_run(run, match, singletons, mode) as stored:
            return self._present(score(stored, self._progress))

    def chains(
        self,
        *,
        run: str | None = None,
        corpus: str | None = None,
        document: str | None = None,
        singletons: bool = False,
    ) -> pd.DataFrame:
        """A row for each markable of a run's chains, or of a corpus's gold ones."""
        from sucre.jobs.chains import Chains, select_documents

        documents = select_documents(self._database, corpus, run, document, self._progress)
        return self._present(Chains(documents, singletons))

    def view(
        self,
        *,
        run: str | None = None,
        corpus: str | None = None,
        document: str | None = None,
        match: Match = "exact",
    ) -> DocumentView:
        """A document for a notebook to show: a run beside the key, or a corpus's gold chains."""
        from sucre.jobs.view import view

        return view(self._database, corpus, run, document, match, self._progress)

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
        from sucre.analysis.error_examples import ExampleFilter
        from sucre.jobs.errors import errors

        wanted = ExampleFilter(kind, form, examples)
        with self._open_run(run, match, singletons) as stored:
            return self._present(errors(stored, wanted, self._progress))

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
        device: str | None = None,
    ) -> Findings:
        """Why a markable was resolved as it was: the frames `candidates` and `reasons`.

        For a model alone, what it has learned: the frames `most_used` and `rules`.
        """
        from sucre.analysis.explain.explainer import Detail
        from sucre.jobs.explain import MarkableQuery, explain_corpus, explain_model, explain_run
        from sucre.resolver.spec import ResolverSpec

        trusted, device = repeated(trust), checked_device(device)
        others = run, corpus, rules, markable, document, text, occurrence
        if model and all(each is None for each in others):
            return self._present(explain_model(model, depth, trusted))
        if (corpus or model or rules) if run is not None else not (corpus and (model or rules)):
            raise SucreError("give --run NAME, or else --corpus NAME with --model or --rules")
        number = None if markable is None else int(markable)  # a frame's ids are NumPy's
        query = MarkableQuery(number, document, text, occurrence)
        detail = Detail(candidates, reasons=reasons)
        if run is not None:
            with self._open_run(run, match) as stored:
                found = explain_run(stored, query, detail, trusted, self._progress, device)
                return self._present(found)
        spec = ResolverSpec(model=optional_text(model), rules=optional_text(rules))
        found = explain_corpus(
            self._database, str(corpus), spec, match, query, detail, trusted, self._progress, device
        )
        return self._present(found)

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
        device: str | None = None,
    ) -> None:
        """Write one page with a run's scores, errors, documents and explanations."""
        from sucre.jobs.report import ReportOptions, report
        from sucre.jobs.testbed import Preprocessing

        preprocessing = Preprocessing(gold_corpus, optional_text(pipeline))
        options = ReportOptions(
            against, testbed, preprocessing, reasons, repeated(trust), checked_device(device)
        )
        with self._open_run(run, match, singletons) as stored:
            report(stored, Path(out), options, self._progress)

    def testbed(
        self,
        *,
        corpus: str | None = None,
        model: File | None = None,
        rules: File | None = None,
        run: str | None = None,
        response: File | None = None,
        gold_response: File | None = None,
        gold_corpus: str | None = None,
        pipeline: File | None = None,
        markables: Markables | None = None,
        detector: DetectorName | None = None,
        convention: Names = (),
        threshold: float | None = None,
        mode: Mode | None = None,
        window: int | None = None,
        admit: str | None = None,
        match: Match = "exact",
        singletons: bool = True,
        format: str | None = None,
        columns: str | None = None,
        skip_invalid: bool = False,
        encoding: str | None = None,
        cache: Cache = None,
        trust: Names = (),
        zeros: Zeros | None = None,
        device: str | None = None,
    ) -> Findings:
        """Measure each stage. Returns the frames `stages`, `detection` and `figures`."""
        from sucre.formats.registry import ReadOptions
        from sucre.jobs.testbed import Preprocessing, TestbedOptions, testbed
        from sucre.resolver.spec import ResolverSpec

        spec = ResolverSpec(
            model=optional_text(model),
            rules=optional_text(rules),
            markables=markables,
            detector=detector,
            zeros=zeros,
            conventions=repeated(convention),
            threshold=threshold,
            mode=mode,
            window=window,
            admit=admit,
        )
        options = TestbedOptions(
            corpus=corpus,
            run=run,
            spec=spec,
            response=optional_path(response),
            gold_response=optional_path(gold_response),
            reading=ReadOptions(format, columns, skip_invalid, encoding=encoding),
            preprocessing=Preprocessing(gold_corpus, optional_text(pipeline)),
            match=match,
            singletons=singletons,
            trust=repeated(trust),
            device=checked_device(device),
        )
        return self._present(testbed(self._database, options, self._progress))

    def compare(
        self,
        run: str,
        against: str,
        *,
        match: Match = "exact",
        singletons: bool = True,
        mode: Mode | None = None,
        limit: int = 10,
    ) -> Findings:
        """How one run differs from another. Returns the frames `metrics`, `fixed` and `broken`."""
        from sucre.jobs.compare import ComparedRuns, compare

        if limit < 0:
            raise SucreError("the limit cannot be negative")
        with self._open_run(run, match, singletons, mode) as stored:
            comparison = compare(stored, against, self._progress)
        return self._present(ComparedRuns(comparison, run, against, limit))
