"""Neo4j's own jars: pinned by coordinates and checksum, downloaded once per user.

They are under the GPL, so they are fetched on first use and never shipped.
"""

import csv
import hashlib
from dataclasses import dataclass
from pathlib import Path

import platformdirs
from filelock import FileLock

from viewpoints.errors import ServerError
from viewpoints.progress import Progress, silent

PINNED = Path(__file__).with_name("jars.csv")
GDS_GROUP = "org.neo4j.gds"


@dataclass(frozen=True)
class Jar:
    group: str
    name: str
    version: str
    classifier: str
    size: int
    sha256: str

    @property
    def filename(self) -> str:
        return "-".join(filter(None, [self.name, self.version, self.classifier])) + ".jar"

    @property
    def maven_path(self) -> str:
        return "/".join([*self.group.split("."), self.name, self.version, self.filename])

    @property
    def path(self) -> Path:
        """Its place in an installation. Names repeat across groups, so the group is part of it."""
        return Path("plugins" if self.group == GDS_GROUP else "lib", f"{self.group}-{self.filename}")


def pinned(listing: Path = PINNED) -> list[Jar]:
    _, *rows = csv.reader(listing.read_text(encoding="utf-8").splitlines())
    return [Jar(group, name, version, kind, int(size), digest) for group, name, version, kind, size, digest in rows]


def neo4j_release() -> str:
    return next(jar.version for jar in pinned() if (jar.group, jar.name) == ("org.neo4j", "neo4j"))


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def install(progress: Progress = silent, listing: Path = PINNED) -> Path:
    """The folder that holds every listed jar, after downloading any that are missing or cut short."""
    folder = platformdirs.user_cache_path("viewpoints", appauthor=False) / f"neo4j-{sha256(listing)[:12]}"
    jars = pinned(listing)
    if _missing(jars, folder):
        from viewpoints.store.maven import download

        try:
            folder.mkdir(parents=True, exist_ok=True)
            with FileLock(folder / "download.lock"):
                download(_missing(jars, folder), folder, progress)
        except OSError as error:
            raise ServerError(f"Cannot store Neo4j in {folder}: {error.strerror}. Make it writable.") from error
    return folder


def _missing(jars: list[Jar], folder: Path) -> list[Jar]:
    return [jar for jar in jars if not (path := folder / jar.path).is_file() or path.stat().st_size != jar.size]
