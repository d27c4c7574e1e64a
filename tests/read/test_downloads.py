"""Downloads, from a server that the tests start on loopback."""

import threading
import traceback
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

from phystour import InputError, load

CONTENT = b"a,b\n1.5,2\n2.5,7\n4.5,3\n"
OTHER = CONTENT.replace(b",3", b",9")
DIGEST = sha256(CONTENT).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if "missing" in self.path:
            self.send_error(404)
        elif "dropped" not in self.path:
            self.send_response(200)
            self.send_header("Content-Length", str(len(CONTENT)))
            self.end_headers()
            content = OTHER if "other" in self.path else CONTENT
            self.wfile.write(content[:9] if "cut" in self.path else content)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PHYSTOUR_DATA", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return tmp_path / "cache"


@pytest.fixture
def server(cache):
    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        running.asked, running.host = [], f"127.0.0.1:{running.server_port}"
        threading.Thread(target=running.serve_forever, args=(0.01,)).start()
        yield running
        running.shutdown()


def test_a_file_is_fetched_once_under_its_own_name(server, cache):
    source = {"url": f"http://{server.host}/data/my%20run.csv?raw=1", "sha256": DIGEST.upper()}
    assert np.array_equal(load(source).values["a"], [1.5, 2.5, 4.5])
    written = cache.stat().st_mtime_ns
    assert load(source).columns == ["a", "b"]
    assert (len(server.asked), cache.stat().st_mtime_ns) == (1, written)
    assert list(cache.rglob("*.*")) == [cache / DIGEST[:16] / "my run.csv"]


def test_another_file_of_that_name_is_not_overwritten(server, cache, save):
    own = save("mine", "cache/t.csv")
    assert load({"url": f"http://{server.host}/t.csv", "sha256": DIGEST}).columns == ["a", "b"]
    assert own.read_text() == "mine"


def test_addresses_that_end_alike_are_both_kept(server, cache):
    sources = [
        {"url": f"http://{server.host}/{path}", "sha256": sha256(content).hexdigest()}
        for path, content in [
            ("one.csv/content", CONTENT),
            ("other.csv/content", OTHER),
            ("other/one.csv", OTHER),
        ]
    ]
    for source, last in zip(sources * 2, [3, 9, 9] * 2, strict=True):
        assert load(source).values["b"].iloc[-1] == last
    assert len(server.asked) == 3
    assert load(sources[:2]).groups.names == ["one", "other"]


@pytest.mark.parametrize("name", ["content", "t.csv"])
def test_a_file_in_the_data_folder_is_found(server, cache, save, name):
    save(CONTENT, f"cache/{name}")
    data = load({"url": f"http://{server.host}/t.csv/content", "sha256": DIGEST})
    assert (data.columns, server.asked) == (["a", "b"], [])


def test_a_name_cannot_leave_the_folder(server, cache):
    load({"url": f"http://{server.host}/..%2F..%2Ft.csv", "sha256": DIGEST})
    assert list(cache.parent.rglob("*.csv")) == [cache / DIGEST[:16] / "t.csv"]


@pytest.mark.parametrize(
    ("name", "digest", "cause"),
    [
        ("missing.csv", DIGEST, "answered 404"),
        ("dropped.csv", DIGEST, "ConnectionError"),
        ("cut.csv", DIGEST, "Could not download cut.csv"),
        ("t.csv", "0" * 64, "does not have the sha256"),
    ],
)
def test_a_failure_leaves_no_file_and_shows_no_secret(server, cache, capfd, name, digest, cause):
    secret = "hunter" + "2"
    url = f"http://me:{secret}@{server.host}/{name}?token={secret}"
    with pytest.raises(InputError, match=cause) as raised:
        load({"url": url, "sha256": digest})
    assert secret not in "".join([*traceback.format_exception(raised.value), *capfd.readouterr()])
    assert server.asked and not list(cache.glob("*"))


@pytest.mark.parametrize(
    "source",
    [
        "http://me:hunter2@{}/t.csv",
        {"url": "http://me:hunter2@{}/t.csv"},
        {"url": "ftp://me:hunter2@{}/t.csv", "sha256": DIGEST},
        {"url": "http://me:hunter2/x@{}/t.csv", "sha256": DIGEST},
        {"url": "http://me:hunter2@{}/", "sha256": DIGEST},
    ],
)
def test_a_bad_address_is_refused_without_being_shown(server, source):
    is_text = isinstance(source, str)
    given = (
        source.format(server.host)
        if is_text
        else source | {"url": source["url"].format(server.host)}
    )
    with pytest.raises(InputError, match="url") as raised:
        load(given)
    assert "hunter2" not in str(raised.value)
    assert not server.asked
