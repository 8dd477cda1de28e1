"""Downloading the jars, from a Maven repository of the test's own, and sizing memory."""

import hashlib
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from viewpoints.errors import InvalidOptionError, ServerError
from viewpoints.store import jars, java, maven, memory
from viewpoints.store.memory import GB, MB

CONTENT = b"not really a jar"


@pytest.fixture
def repository(tmp_path, monkeypatch):
    """The served jar, a list that pins it, and the server."""
    jar = tmp_path / "served/org/example/tool/1.0/tool-1.0.jar"
    jar.parent.mkdir(parents=True)
    jar.write_bytes(CONTENT)
    listing = tmp_path / "jars.csv"
    listing.write_text(f"header\norg.example,tool,1.0,,{len(CONTENT)},{hashlib.sha256(CONTENT).hexdigest()}\n")
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "served")
    ) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        monkeypatch.setenv(maven.MIRROR_SETTING, f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr("platformdirs.user_cache_path", lambda *_, **__: tmp_path / "cache")
        yield jar, listing, server
        server.shutdown()


def test_a_jar_is_fetched_once_and_again_if_it_is_cut_short(repository):
    _, listing, _ = repository
    reported = []
    install = partial(jars.install, lambda stage, done, total: reported.append((done, total)), listing)
    installed = install() / "lib/org.example-tool-1.0.jar"
    install()
    assert (installed.read_bytes(), reported) == (CONTENT, [(len(CONTENT), len(CONTENT))])
    installed.write_bytes(CONTENT[:3])
    install()
    assert installed.read_bytes() == CONTENT


def test_a_busy_repository_is_asked_again_over_the_same_connection(repository):
    _, listing, server = repository
    clients = []

    class Busy(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_GET(self):
            clients.append(self.client_address)
            status, body = (429, b"") if len(clients) == 1 else (200, CONTENT)
            self.send_response(status)
            self.send_header("Retry-After", "1")
            self.send_header("Content-Length", len(body))
            self.end_headers()
            self.wfile.write(body)

    server.RequestHandlerClass = Busy
    assert (jars.install(listing=listing) / "lib/org.example-tool-1.0.jar").read_bytes() == CONTENT
    assert (len(clients), len(set(clients))) == (2, 1)


@pytest.mark.parametrize("cause", ["checksum is wrong", "did not supply", "cannot be reached"])
def test_a_failed_download_says_why_and_keeps_nothing(repository, tmp_path, cause):
    jar, listing, server = repository
    if cause == "checksum is wrong":
        jar.write_bytes(CONTENT.upper())
    elif cause == "did not supply":
        jar.unlink()
    else:
        server.shutdown()
        server.server_close()
    with pytest.raises(ServerError, match=f"tool 1.0: .*{cause}.* Check the network"):
        jars.install(listing=listing)
    assert not list((tmp_path / "cache").rglob("*.jar"))


def test_the_pinned_jars_are_distinct_and_leave_out_the_usage_reporter():
    pinned = jars.pinned()
    assert len({(jar.group, jar.name, jar.classifier) for jar in pinned}) == len(pinned)
    assert "neo4j-udc" not in {jar.name for jar in pinned}


def test_paths_are_escaped_as_java_properties():
    assert java._escaped("/å b/😀\\") == r"/\u00e5 b/\ud83d\ude00\u005c"


@pytest.mark.parametrize(
    ("machine", "setting", "total"),
    [(64, "", 4.5), (8, "", 4), (1, "", 0.75), (16, "6g", 6), (16, " 1.5 GB", 1.5), (16, "1024M", 1)],
)
def test_the_budget_follows_the_machine_or_the_setting(monkeypatch, machine, setting, total):
    monkeypatch.setattr(memory, "machine_memory", lambda: machine * GB)
    monkeypatch.setenv(memory.SETTING, setting)
    budget = memory.budget()
    assert budget.total == total * GB
    assert min(budget.transaction, budget.page_cache) >= 64 * MB


@pytest.mark.parametrize("setting", ["lots", "6", "100m", "99999g", "-2g"])
def test_an_impossible_budget_is_refused(monkeypatch, setting):
    monkeypatch.setenv(memory.SETTING, setting)
    with pytest.raises(InvalidOptionError, match=memory.SETTING):
        memory.budget()


@pytest.mark.parametrize(
    "files",
    [
        {"proc/self/cgroup": "0::/job/step", "job/step/memory.max": "max", "job/memory.max": GB},
        {"proc/self/cgroup": "0::/", "memory.max": GB},
        {"proc/self/cgroup": "5:cpu:/\n4:memory:/docker/abc", "memory/memory.limit_in_bytes": GB},
    ],
)
def test_a_container_limit_counts_as_the_machine(tmp_path, files):
    for name, content in files.items():
        path = tmp_path / (name if name.startswith("proc") else f"sys/fs/cgroup/{name}")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{content}\n")
    assert memory.machine_memory(tmp_path) == GB
