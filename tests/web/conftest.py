"""One app on a real server and one real browser, for all of these tests."""

import os
import shutil
import threading
import uuid

import pytest
from playwright.sync_api import expect, sync_playwright

from viewpoints.synthetic import Debate
from viewpoints.web import create_app
from viewpoints.web.serving import Listener
from web.visiting import Visitor

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def skerrow(archive):
    """A small analysed debate. Tests may add results to it, but leave its data and its first discovery alone."""
    name = f"skerrow-{uuid.uuid4().hex[:8]}"
    archive.load(name, Debate(rows=5000, days=2).frame(), namespace=name)
    archive[name].discover()
    archive[name].polarization()
    yield archive[name]
    archive[name].delete()


@pytest.fixture(scope="session")
def app(archive):
    return create_app(archive)


@pytest.fixture
def visitor(app):
    return Visitor(app)


@pytest.fixture(scope="session")
def site(archive):
    with Listener("127.0.0.1", 0, None) as listener:
        server = listener.server(archive)
        thread = threading.Thread(target=server.run, daemon=True)
        thread.start()
        yield listener.url
        server.task_dispatcher.shutdown()
        server.trigger.pull_trigger(lambda: server.asyncore.close_all(server._map))
        thread.join(10)


# Playwright keeps an event loop running in this thread, which other tests must not inherit.
@pytest.fixture(scope="module")
def browser():
    names = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser, site):
    """A tab that fails the test on any console error, any dialog, and any request that leaves the app."""
    faults = []
    with browser.new_context(base_url=site, viewport={"width": 1100, "height": 700}) as context:
        context.set_default_timeout(60_000)
        tab = context.new_page()
        tab.on("console", lambda message: message.type == "error" and faults.append(message.text))
        tab.on("pageerror", lambda error: faults.append(str(error)))
        tab.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        tab.on("request", lambda sent: sent.url.startswith((f"{site}/", "data:", "file:")) or faults.append(sent.url))
        yield tab
    assert faults == []
