import pytest

BEGIN = "/documents/1/begin", {"annotator": "ana", "source": "gold"}


def paths(client):
    for rule in client.application.url_map.iter_rules():
        names = {"number": 1, "markable": 1, "name": "page.css", "filename": "app.css"}
        path = rule.build({name: names[name] for name in rule.arguments})[1]
        yield "POST" if "POST" in rule.methods else "GET", path


@pytest.mark.parametrize("query", ["", "?token=", "?token=secre", "?token=sécret"])
def test_nothing_is_served_without_the_token(client, query):
    stranger = client.application.test_client()
    answers = [stranger.open(path + query, method=method) for method, path in paths(client)]
    assert len(answers) > 10
    assert {(each.status_code, "Set-Cookie" in each.headers) for each in answers} == {(403, False)}


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.test"},
        {"Host": "localhost.other.test"},
        {"Host": "127.0.0.1.other.test:80"},
        {"Origin": "http://other.test"},
        {"Origin": "http://localhost:8888"},
        {"Origin": "null"},
    ],
)
def test_other_hosts_and_origins_are_refused_even_with_the_token(client, bench, headers):
    assert client.get("/?token=secret", headers=headers).status_code == 403
    assert (
        client.post(f"{BEGIN[0]}?token=secret", data=BEGIN[1], headers=headers).status_code == 403
    )
    assert bench.runs().empty


def test_its_own_pages_may_post(client):
    own = {"Origin": "http://localhost"}
    assert client.post(BEGIN[0], data=BEGIN[1], headers=own).status_code == 303


def test_scripts_cannot_read_the_token_and_pages_cannot_be_framed(client, bench):
    cookie = client.get("/?token=secret").headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=Strict" in cookie
    bench.decode(corpus="dev", run="rules", rules="rules-universal")
    for path in ("/", "/report?run=rules"):
        assert "frame-ancestors 'none'" in client.get(path).headers["Content-Security-Policy"]
