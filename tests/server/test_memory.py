"""Work that does not fit ends in a message that names the setting, and loses nothing."""

import numpy as np
import pytest

from stored import snapshot, two_camps
from viewpoints import ServerError, discovering
from viewpoints.store import memory
from viewpoints.synthetic import debate


def test_rows_that_cannot_be_matched_in_memory_leave_the_topic_as_it_was(archive, name, monkeypatch):
    archive.load(name, two_camps(3))
    before = snapshot(archive, name)
    monkeypatch.setattr(memory.Memory, "matching", 2 * memory.MB)
    with pytest.raises(ServerError, match=r"do not fit .* VIEWPOINTS_MEMORY"):
        archive.load(name, debate(20_000), replace=True)
    assert snapshot(archive, name) == before


def test_a_command_that_exhausts_the_client_gives_one_line(archive, name, command, monkeypatch):
    archive.load(name, two_camps(3))
    monkeypatch.setattr(discovering, "find_sides", lambda *_, **__: np.zeros(2**58))
    done = command("discover", name)
    assert (done.exit_code, done.stderr.strip().splitlines()[-1]) == (1, f"Error: {memory.CLIENT_EXHAUSTED}")
