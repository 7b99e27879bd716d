"""fetch, against a server of the test's own on loopback."""

import os
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from support import real_data, refused, run


class Scripted(BaseHTTPRequestHandler):
    """Answers with the server's next (status, body, bytes promised)."""

    def do_GET(self):
        self.server.asked.append(self.path)
        status, body, promised = self.server.answers.pop(0)
        self.send_response(status)
        self.send_header("Content-Length", str(promised))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Scripted) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def dead_url():
    """A port that is ours and that nothing listens on."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


def fetch(name, folder, mirror, *options, status=0):
    return run(
        "hcnn-preprocess", "fetch", name, "-o", folder, "--mirror", mirror, *options, status=status
    ).stderr


def test_it_retries_until_the_file_is_right_and_then_skips_it(server, tmp_path):
    good = real_data("paper/splice.txt").read_bytes()
    server.answers = [
        (200, good[:999], len(good)),
        (503, b"", 0),
        (200, good.lower(), len(good)),
        (200, good, len(good)),
    ]
    assert fetch("splice", tmp_path, server.url).count("trying again") == 3
    assert "already here" in fetch("Splice", tmp_path, server.url)
    assert server.asked == ["/splice.txt"] * 4
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("splice.txt", good)]


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ([(200, b"cut", 99)] * 2, "96 bytes"),
        ([(200, b"wrong", 5)] * 2, "checksum"),
        ([(404, b"", 0)], "404"),
    ],
)
def test_a_failure_leaves_no_file(server, tmp_path, answers, cause):
    server.answers = list(answers)
    assert cause in fetch("H3K36me3", tmp_path, server.url + "/data/", "--attempts", 2, status=1)
    assert server.asked == ["/data/H3K36me1.txt"] * len(answers)
    assert not list(tmp_path.iterdir())


def test_with_no_network_it_says_where_the_files_are(dead_url, tmp_path):
    assert "H4.txt by hand from https://github.com/Bojian/Hilbert-CNN/tree/5754b8ba" in fetch(
        "H4", tmp_path, dead_url, "--attempts", 1, status=1
    )


def test_it_goes_through_a_proxy(server, dead_url, tmp_path, monkeypatch):
    monkeypatch.setenv("http_proxy", server.url)
    server.answers = [(404, b"", 0)]
    fetch("H3", tmp_path, dead_url, status=1)
    assert server.asked == [f"{dead_url}/H3.txt"]


def test_it_keeps_a_file_of_the_users(dead_url, tmp_path):
    (tmp_path / "H3.txt").write_text("mine")
    command = "hcnn-preprocess", "fetch", "-o", tmp_path, "--mirror", dead_url
    assert "--force" in refused(*command, "H3")
    assert "choose from H3, H4" in refused(*command, "H5")
    assert (tmp_path / "H3.txt").read_text() == "mine"
