"""The pages for browsing: corpora, documents, runs, reports and agreement."""

from functools import cache
from typing import Any, cast

from flask import Blueprint, request, url_for
from jinja2 import ChoiceLoader, Environment, PackageLoader

from sucre.api.workroom import Workroom
from sucre.corpus.choices import Match
from sucre.corpus.errors import counted
from sucre.correction.agreement import METRICS
from sucre.evaluation import scoring
from sucre.report.html.templates import environment
from sucre.report.terminal.results import METRIC_NAMES
from sucre.server.guard import CONFINED, POLICY

ANNOTATOR_COOKIE = "sucre-annotator"
_LAST_PAGE = 1_000_000


@cache
def _environment() -> Environment:
    """The report's, which escapes all that it is given, with the app's pages added."""
    of_report = environment()
    loaders: Any = PackageLoader("sucre.server", "data/pages"), of_report.loader
    made = of_report.overlay(loader=ChoiceLoader(loaders))
    made.globals = made.globals | {"url_for": url_for, "counted": counted}
    return made


def render(template: str, /, **values: object) -> str:
    return _environment().get_template(template).render(values, metric_names=METRIC_NAMES)


def _match() -> Match:
    return cast(Match, request.args.get("match", "exact"))  # the workroom checks it


def pages(room: Workroom) -> Blueprint:
    routes = Blueprint("pages", __name__)

    @routes.get("/")
    def corpora() -> str:
        return render("corpora.html", database=room.name, corpora=room.corpora())

    @routes.get("/corpus")
    def corpus() -> str:
        number = min(max(request.args.get("page", 0, int), 0), _LAST_PAGE)
        containing = request.args.get("containing", "").replace("\0", "")
        annotator = request.args.get("annotator", request.cookies.get(ANNOTATOR_COOKIE, ""))
        page = room.corpus(request.args["name"], number, containing)
        return render(
            "corpus.html", page=page, number=number, containing=containing, annotator=annotator
        )

    @routes.get("/documents/<int:number>")
    def document(number: int) -> str:
        page = room.document(number)
        return render("gold.html", page=page, view=room.gold(page.corpus, page.document.name))

    @routes.get("/run")
    def run() -> str:
        name = request.args["name"]
        corpus, scores = room.scores(name, _match())
        return render(
            "run.html",
            run=name,
            corpus=corpus,
            match=_match(),
            scores=scores and scoring.scores(scores.total),
            floor=scores and scores.floor is not None and scoring.conll_f1(scores.floor),
            documents={
                name: scoring.scores(counts)
                for name, counts in (scores.by_document if scores else {}).items()
            },
        )

    @routes.get("/report")
    def report() -> tuple[str, dict[str, str]]:
        page = room.report(request.args["run"], _match(), request.args.get("document"))
        page.way_back = page.corpus, url_for(".corpus", name=page.corpus)
        return page.html(), {POLICY: CONFINED}  # the page has a policy for its own scripts

    @routes.get("/agreement")
    def agreement() -> str:
        corpus, result = room.agreement(request.args["run"], request.args["other"], _match())
        return render("agreement.html", corpus=corpus, agreement=result, metrics=METRICS)

    return routes
