import json
from http.client import HTTPConnection

import pytest


def call(address, path, body=None, **headers):
    connection = HTTPConnection(address.removeprefix("http://"), timeout=60)
    content = None if body is None else json.dumps(body)
    connection.request(
        "GET" if body is None else "POST", path, content, {"Content-Type": "application/json", **headers}
    )
    response = connection.getresponse()
    return response.status, json.loads(response.read())


def test_each_call(address):
    _, words = call(address, "/api/coin", {"meaning": "sea", "n": 3, "prefix": "ma", "like": ["marinity"]})
    assert [word["text"][:2] for word in words] == ["ma"] * 3
    _, rows = call(address, "/api/sample", {"n": 2, "prefix": "My dog", "seed": 0})
    assert [row["text"][:6] for row in rows] == ["My dog"] * 2
    assert len(call(address, "/api/vary", {"text": "The cat runs here.", "n": 1, "seed": 0})[1]) == 1
    assert (
        len(call(address, "/api/walk", {"start": "The cat runs.", "end": "The owl sits.", "steps": 1, "seed": 0})[1])
        == 1
    )


@pytest.mark.parametrize(
    ("path", "body", "headers", "status", "words"),
    [
        ("/api/coin", {"meaning": "qqqqzz"}, {}, 400, "does not know the word"),
        ("/api/coin", {"meaning": "sea", "n": 5000}, {}, 400, "n: "),
        ("/api/sample", {"count": 5}, {}, 400, "count: "),
        ("/api/vary", {"text": "x" * 501}, {}, 400, "text: "),
        ("/api/vary", {}, {"Content-Length": "100001"}, 413, "at most 100,000 bytes"),
        ("/api/coin", {"meaning": "sea"}, {"Origin": "http://page.example"}, 403, "own page"),
        ("/config", None, {"Host": "page.example"}, 403, "own page"),
        (f"/gradio_api/file={__file__}", None, {}, 404, "nothing here"),
        ("/gradio_api/upload", {}, {}, 404, "nothing here"),
        ("/static/../pyproject.toml", None, {}, 404, "nothing here"),
    ],
)
def test_refusals(address, path, body, headers, status, words):
    got, answer = call(address, path, body, **headers)
    assert got == status
    assert words in answer["error"]


def test_analytics_are_off(address):
    assert call(address, "/config")[1]["analytics_enabled"] is False
