import html
import re

import pytest

from sucre.jobs.correction import browsing
from tests.annotators import Annotator

HTML = {"Accept": "text/html"}
MARKUP = "<img src=x>'\"&?#/%"


def test_every_link_leads_somewhere_and_names_stay_text(client, room, bench):
    bench.decode(corpus="dev", run=MARKUP, rules="rules-universal", markables="detected")
    Annotator(room, f"{MARKUP}2", "kite").edit("name", "He", MARKUP).edit("delete", "it").finish()
    for table, column, value in (
        ("corpus", "name", "dev"),
        ("document", "name", "kite"),
        ("word", "string", "hill"),
    ):
        statement = f"UPDATE {table} SET {column} = :markup WHERE {column} = :value"
        bench.sql(statement, {"markup": MARKUP, "value": value}, write=True)
    names = {"run": MARKUP, "other": f"{MARKUP}2"}
    waiting = [client.get("/"), client.get("/agreement", query_string=names)]
    waiting.append(
        client.get(
            "/documents/2/edit", query_string={"annotator": f"{MARKUP}2", "beside": f"run:{MARKUP}"}
        )
    )
    seen = set()
    while waiting:
        page = waiting.pop()
        assert page.status_code == 200, page.request.url
        assert "<img" not in page.text
        links = {*map(html.unescape, re.findall(r'(?:href|src)="([^"#][^"]*)"', page.text))} - seen
        assert all(each.startswith(("/", "data:")) for each in links)
        seen |= links
        waiting += (client.get(each) for each in links if each.startswith("/"))
    kinds = {re.sub(r"\d+|\?.*|(?<=static/).*|(?<=viewer/).*", "", each) for each in seen}
    assert kinds >= {"/corpus", "/run", "/report", "/documents/", "/documents//edit", "/static/"}


def test_a_run_has_the_scores_and_the_reasons_of_the_report(client, bench):
    bench.decode(corpus="dev", run="rules", rules="rules-universal")
    f1 = bench.score(run="rules", match="head").loc["conll", "f1"]
    assert f"<strong>{f1:.2f}</strong>" in client.get("/run?name=rules&match=head").text
    one = client.get("/report?run=rules&document=kite").text
    assert one.count('class="document"') == 1 and "Rosa" in one and '"explanations"' in one


def test_documents_come_a_page_at_a_time(client, monkeypatch):
    monkeypatch.setattr(browsing, "PAGE", 2)

    def listed(query):
        return re.findall(
            r"<bdi>(library|kite|boat)<|(Later|Earlier)",
            client.get(f"/corpus?name=dev&{query}").text,
        )

    assert [*map("".join, listed(""))] == ["library", "kite", "Later"]
    assert [*map("".join, listed("page=1"))] == ["boat", "Earlier"]
    assert [*map("".join, listed("containing=IT"))] == ["kite"]
    assert not listed("containing=%25")


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/corpus?name=deb", "did you mean dev"),
        ("/run?name=none", "no run named"),
        ("/run?name=x&match=heads", "did you mean head"),
        (f"/documents/{10**30}/edit", "no document"),
        ("/documents/1/doubts?annotator=ana", "has not begun"),
        ("/viewer/page.html", "not found"),
    ],
)
def test_a_wrong_address_says_why(client, path, cause):
    answer = client.get(path, headers=HTML)
    assert answer.status_code in (400, 404) and cause in answer.text


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("[]", "is a JSON object"),
        ("[" * 50_000, "nested too deeply"),
        ('{"action": "undo"}', "needs 'version'"),
        ('{"action": "paint", "version": 1}', "no edit 'paint'"),
        ('{"action": "delete", "version": 1, "markable": true}', "needs 'markable'"),
        ('{"action": "add", "version": 1, "spans": [[1, 2.5]]}', "pairs of a first and a last"),
        ('{"action": "add", "version": 1, "spans": [[1, 1000000000000000000000]]}', "document's"),
        ('{"action": "add", "version": 1, "spans": [[5, 2]], "role": "subject"}', "document's"),
        ('{"action": "dismiss", "version": 1, "spans": [[900, 901]]}', "document's"),
        ('{"action": "revert", "version": 1, "number": 1}', "no earlier edit"),
        ('{"action": "settle", "version": 1, "kind": "span"}', "reload the page"),
    ],
    ids=lambda value: value[:40],
)
def test_a_malformed_edit_changes_nothing(client, room, body, cause):
    ana = Annotator(room, "ana", "library")
    answer = client.post(
        "/documents/1/edits?annotator=ana", data=body, content_type="application/json"
    )
    assert answer.status_code == 400 and cause in answer.json["error"]
    assert room.editor.version(ana.address) == 1


def test_an_edit_answers_with_the_sentences_that_changed(client, room):
    ana = Annotator(room, "ana", "library")
    edit = {"action": "delete", "version": 1, "markable": ana.id("them")}
    answer = client.post("/documents/1/edits?annotator=ana", json=edit).json
    assert ([*answer["rows"]], answer["version"], answer["undo"]) == (["2"], 2, "Deleted “them”")
    assert client.post("/documents/1/edits?annotator=ana", json=edit).status_code == 409
