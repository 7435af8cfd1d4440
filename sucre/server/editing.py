"""The editor's page, and the JSON that its scripts read and send."""

from typing import Any

from flask import Blueprint, redirect, request, url_for
from werkzeug import Response

from sucre.api.workroom import Address, Workroom
from sucre.corpus.errors import SucreError
from sucre.report.html.sheet_view import SheetView, place_of
from sucre.server.pages import ANNOTATOR_COOKIE, render
from sucre.server.requests import perform

_LISTED_DOUBTS = 300
_YEAR = 365 * 24 * 3600


def _address(number: int) -> Address:
    return Address(number, request.values.get("annotator", ""), request.values.get("beside", ""))


def editing(room: Workroom) -> Blueprint:
    routes = Blueprint("editing", __name__, url_prefix="/documents/<int:number>")

    @routes.get("/edit")
    def editor(number: int) -> str:
        address, page = _address(number), room.document(number)
        if "annotator" not in request.args:
            address = address._replace(annotator=request.cookies.get(ANNOTATOR_COOKIE, ""))
        values = {"page": page, "address": address, "sources": page.sources(address.annotator)}
        # To settle two others' work, one must say who one is, since that may be either or neither.
        if "from" in request.args or (sheet := room.editor.open(address)) is None:
            offered = page.sources("")
            return render(
                "begin.html", **values | {"sources": offered}, chosen=request.args.get("from")
            )
        room.advisor.forget(address)
        view = SheetView(sheet)
        sides = view.sides(address.annotator, page.sources("").get(address.beside, ""))
        return render("editor.html", **values, sides=sides, data=view.data())

    @routes.post("/begin")
    def begin(number: int) -> Response:
        address, source = _address(number), request.form["source"]
        annotator = room.editor.begin(address, source)
        is_other = address.beside in room.document(number).sources(annotator)
        beside = address.beside if is_other else address.beside and source
        response = redirect(
            url_for(".editor", number=number, annotator=annotator, beside=beside or None), 303
        )
        response.set_cookie(ANNOTATOR_COOKIE, annotator, _YEAR, httponly=True, samesite="Strict")
        return response

    @routes.get("/sheet")
    def sheet(number: int) -> dict[str, Any]:
        if (found := room.editor.open(_address(number))) is None:
            raise SucreError("your work on this document is gone; its run may have been dropped")
        view = SheetView(found)
        return view.data() | {"rows": view.rows()}

    @routes.get("/version")
    def version(number: int) -> dict[str, Any]:
        return {"version": room.editor.version(_address(number))}

    @routes.get("/history")
    def history(number: int) -> list[dict[str, Any]]:
        return [each._asdict() for each in room.editor.history(_address(number))]

    @routes.post("/edits")
    def edit(number: int) -> dict[str, Any]:
        try:
            body = request.get_json()
        except RecursionError:
            raise SucreError("the edit is nested too deeply") from None
        before, after, description, site = perform(room.editor, _address(number), body)
        view = SheetView(after)
        return view.data() | {
            "rows": view.rows(since=SheetView(before)),
            "description": description,
            "focus": site and next((n for n, e in after.mentions.items() if e.site == site), None),
        }

    @routes.get("/suggestions/<int:markable>")
    def suggestions(number: int, markable: int) -> list[dict[str, Any]]:
        advice, _ = room.advisor.advice(_address(number))
        return [each._asdict() for each in advice.suggestions(markable)]

    @routes.get("/doubts")
    def doubts(number: int) -> list[dict[str, Any]]:
        advice, checked = room.advisor.advice(_address(number))
        return [
            {"probability": probability, "markable": markable, "ofSpan": of_span, "site": e.site}
            | place_of(e)
            for probability, e, markable, of_span in advice.doubts(checked)[:_LISTED_DOUBTS]
        ]

    return routes
