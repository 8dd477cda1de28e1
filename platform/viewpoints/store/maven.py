"""Downloads pinned jars from a Maven repository."""

import hashlib
import os
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import requests
from jgo.constants import MAVEN_CENTRAL_URL
from requests.adapters import HTTPAdapter, Retry

from viewpoints.errors import ServerError
from viewpoints.progress import Progress
from viewpoints.store.batches import overlapped

if TYPE_CHECKING:
    from viewpoints.store.jars import Jar

MIRROR_SETTING = "VIEWPOINTS_MAVEN_MIRROR"
THREADS = 6
ATTEMPTS = 3


def download(jars: "list[Jar]", folder: Path, progress: Progress) -> None:
    repository = (os.environ.get(MIRROR_SETTING) or MAVEN_CENTRAL_URL).rstrip("/")
    done, total = 0, sum(jar.size for jar in jars)
    # Most jars are small, and a secure connection for each would cost more than fetching it.
    with requests.Session() as session:
        when_busy = Retry(ATTEMPTS, connect=0, read=0, status_forcelist=[429], backoff_factor=10, raise_on_status=False)
        session.mount(repository, HTTPAdapter(max_retries=when_busy))
        contents = overlapped(partial(_fetch, session, repository), jars, THREADS)
        for jar, content in zip(jars, contents, strict=True):
            (folder / jar.path).parent.mkdir(exist_ok=True)
            done += (folder / jar.path).write_bytes(content)
            progress("Downloading Neo4j, on first use only", done, total)


def _fetch(session: requests.Session, repository: str, jar: "Jar") -> bytes:
    for _ in range(ATTEMPTS):
        try:
            response = session.get(f"{repository}/{jar.maven_path}", timeout=30)
        except requests.RequestException:
            cause = "the Maven repository cannot be reached"
            continue
        if hashlib.sha256(response.content).hexdigest() == jar.sha256:
            return response.content
        cause = "its checksum is wrong" if response.ok else "the Maven repository did not supply it"
    raise ServerError(
        f"Cannot download Neo4j's {jar.name} {jar.version}: {cause}. "
        f"Check the network and try again, or name a mirror in {MIRROR_SETTING}."
    )
