"""Fixtures that every test may use."""

import os
import uuid
from pathlib import Path

import pytest
from click.testing import CliRunner

from viewpoints import Archive
from viewpoints.cli import cli
from viewpoints.store import java


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a costly fixture, or else a file, go to one worker. The spare server's are slowest, so first."""
    items.sort(key=lambda item: "spare" not in item.fixturenames)
    for item in items:
        group = next((costly for costly in ("spare", "evaluated") if costly in item.fixturenames), item.path.stem)
        item.add_marker(pytest.mark.xdist_group(group))


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("the real data sets are not in ../shared")
    return folder


@pytest.fixture(scope="session")
def archive(tmp_path_factory):
    """One archive on one real server for the whole run, since a server takes seconds to start."""
    # While developing, VIEWPOINTS_TEST_ARCHIVE names a scratch archive whose server is up already.
    with pytest.MonkeyPatch.context() as patch:
        # Small queries never repay the optimizing compiler, which would take a core from the tests.
        patch.setattr(java, "FLAGS", (*java.FLAGS, "-XX:TieredStopAtLevel=1"))
        opened = Archive(os.environ.get("VIEWPOINTS_TEST_ARCHIVE") or tmp_path_factory.mktemp("archive"))
    with opened:
        yield opened


@pytest.fixture(scope="session")
def evaluated():
    """The shipped estimator, cross-validated."""
    from viewpoints.estimate.evaluation import evaluate

    return evaluate()


@pytest.fixture
def name():
    """A topic name that no other test uses."""
    return f"topic-{uuid.uuid4().hex[:8]}"


@pytest.fixture
def command(archive):
    """Run ``viewpoints ARGUMENTS`` in this process, on the shared archive."""

    def run(*arguments, input=None):
        arguments = ["--archive", str(archive.database.location), *map(str, arguments)]
        return CliRunner().invoke(cli, arguments, input=input, catch_exceptions=False)

    return run
