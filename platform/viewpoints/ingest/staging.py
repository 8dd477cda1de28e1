"""Rows on their way to the archive. DuckDB decides who and what each row is about, and spills to disk when large."""

import re
import tempfile
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import TracebackType
from typing import Any, Protocol, Self

import duckdb
import pyarrow as pa

from viewpoints.errors import InvalidOptionError, ServerError
from viewpoints.store import memory
from viewpoints.text.languages import guess_language, language_code

KINDS = ("repost", "like", "quote", "reply")
DEFAULT_KINDS = ("repost", "like")

_KEYS = {
    "users": "SELECT key FROM users WHERE active AND arrived",
    "posts": "SELECT key FROM posts WHERE in_topic AND arrived AND NOT stand_in",
    "endorsements": "SELECT DISTINCT [user_key, key, kind] FROM endorsed JOIN topic_posts USING (post)",
}


@dataclass(frozen=True)
class Selection:
    """Which rows to keep. Times are milliseconds since 1970."""

    kinds: Collection[str] = DEFAULT_KINDS
    keywords: Collection[str] = ()
    since: int | None = None
    until: int | None = None

    def __post_init__(self) -> None:
        if unknown := set(self.kinds) - set(KINDS):
            raise InvalidOptionError(f"'{min(unknown)}' is no kind of interaction. Choose from {', '.join(KINDS)}.")

    @property
    def pattern(self) -> str | None:
        """Any keyword as a whole word or hashtag, or anywhere if its script has no spaces."""
        edge = r"[^\pL\pN_]|[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]"
        words = "|".join(re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", word.strip()) for word in self.keywords)
        return f"(?i)(^|{edge})({words})($|{edge})" if words else None


class Known(Protocol):
    """What a topic holds already, as rows of the ``stored_*`` tables."""

    def aliases(self, handles: list[str]) -> Sequence[Sequence[Any]]: ...
    def members(self, keys: list[str]) -> Sequence[Sequence[Any]]: ...
    def posts_with_key_prefix(self, prefixes: list[str]) -> Sequence[Sequence[Any]]: ...
    def posts_with_opening(self, openings: list[int]) -> Sequence[Sequence[Any]]: ...
    def posts_by(self, authors: list[str]) -> Sequence[Sequence[Any]]: ...
    def count(self, **wanted: list[Any]) -> dict[str, int]: ...


class Staging:
    """`add` rows, `resolve` them, then read ``users``, ``posts``, ``endorsements`` and ``references``."""

    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="viewpoints-")
        self._sql = duckdb.connect(
            config={
                "memory_limit": f"{memory.budget().matching}B",
                "temp_directory": self._folder.name,
                "preserve_insertion_order": False,
                "autoinstall_known_extensions": False,
            }
        )
        self._sql.execute("SET enable_progress_bar = false")
        self._run("tables")
        self._sums = Counter[int]()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: object, trace: TracebackType | None) -> None:
        self._sql.close()
        self._folder.cleanup()
        if isinstance(error, duckdb.OutOfMemoryException):
            raise ServerError(
                "These rows do not fit in the memory and temporary disk for a load; nothing stored is lost. "
                f"Raise {memory.SETTING}, free some disk, or load fewer files at a time."
            ) from error

    def add(self, rows: pa.Table, source: int = 0) -> None:
        """Take a batch of rows from the source with this number."""
        self._set(source=source)
        self._sql.register("arriving", rows)
        self._run("add")
        self._sums[source] += self._column("SELECT sum(hash(sighting, user_id, user_handle) >> 24)::BIGINT FROM batch")[
            0
        ]

    def resolve(self, namespace: str, selection: Selection, known: Known | None = None) -> None:
        """Settle identities, together with whatever the topic knows about the same users and posts."""
        self._set(
            namespace=namespace,
            kinds=list(selection.kinds),
            keywords=selection.pattern,
            since=selection.since,
            until=selection.until,
        )
        if known:
            self._recall(
                "stored_posts",
                known.posts_with_key_prefix,
                _script("key_prefixes"),
            )
            self._recall("stored_aliases", known.aliases, "SELECT DISTINCT lower(handle) FROM handles")
        self._run("aliases")
        self._run("authors")
        if known:
            self._recall("stored_members", known.members, "SELECT namespace || ':' || person FROM aliases")
            self._recall("stored_posts", known.posts_by, "SELECT namespace || ':' || person FROM aliases")
            self._recall("stored_posts", known.posts_with_opening, _script("openings"))
        self._run("posts")
        self._run("select")

    def summary(self) -> dict[str, Any]:
        """Counts of what was read, and its first and last time."""
        return dict(self._sql.sql(_script("summary")).to_arrow_table().to_pylist()[0])

    def source_keys(self) -> dict[int, str]:
        """For each source, a name for its content that tells a repeated load from another one."""
        return {source: f"{total:x}" for source, total in self._sums.items()}

    def language(self) -> str | None:
        """The commonest language that the data gives, else a guess from the text. None if there is no text."""
        texts = self._column("SELECT text FROM posts WHERE text IS NOT NULL ORDER BY opening, text LIMIT 1000")
        labels = self._column("SELECT language FROM posts WHERE language NOTNULL GROUP BY 1 ORDER BY count(*) DESC, 1")
        return next(filter(None, map(language_code, labels)), None) or (guess_language(texts) if texts else None)

    def users(self, rows: int) -> Iterator[pa.Table]:
        return self._batches("SELECT * EXCLUDE (arrived) FROM users ORDER BY user", rows)

    def posts(self, rows: int) -> Iterator[pa.Table]:
        return self._batches(_script("post_rows"), rows)

    def moves(self) -> tuple[dict[str, str], dict[str, str]]:
        """The stored users, and the stored posts, that now have a better key."""
        return dict(self._sql.execute("FROM moved_users").fetchall()), dict(
            self._sql.execute("FROM moved_posts").fetchall()
        )

    def endorsements(self, rows: int) -> Iterator[tuple[str, str | None, pa.Table]]:
        """Batches of one kind, each with the fingerprint of the file that its counts come from, if it has any."""
        fingerprints = dict(self._sql.execute(_script("fingerprints")).fetchall())
        for kind, source in self._sql.execute("SELECT DISTINCT kind, source FROM endorsed ORDER BY ALL").fetchall():
            if source is not None and source not in fingerprints:
                continue
            self._set(kind=kind, source=source)
            for batch in self._batches(_script("endorsement_rows"), rows):
                yield kind, fingerprints.get(source), batch

    def references(self, rows: int) -> Iterator[pa.Table]:
        return self._batches('FROM "references"', rows)

    def count_known(self, what: str, known: Known) -> int:
        """How many of the staged ``users``, ``posts`` or ``endorsements`` the topic has."""
        batches = self._batches(_KEYS[what], 50_000)
        return sum(known.count(**{what: batch.column(0).to_pylist()})[what] for batch in batches)

    def _column(self, query: str) -> list[Any]:
        return list(self._sql.sql(query).to_arrow_table().column(0).to_pylist())

    def _batches(self, query: str, rows: int) -> Iterator[pa.Table]:
        return map(pa.table, self._sql.sql(query).to_arrow_reader(rows))

    def _recall(self, table: str, lookup: Any, query: str) -> None:
        wanted = self._column(query)
        for start in range(0, len(wanted), 100_000):
            if found := lookup(wanted[start : start + 100_000]):
                columns = {str(number): column for number, column in enumerate(zip(*found, strict=True))}
                self._sql.from_arrow(pa.table(columns)).insert_into(table)

    def _set(self, **variables: object) -> None:
        for name, value in variables.items():
            self._sql.execute(f"SET VARIABLE {name} = ?", [value])

    def _run(self, script: str) -> None:
        self._sql.execute(_script(script))


@cache
def _script(name: str) -> str:
    return (Path(__file__).parent / "sql" / f"{name}.sql").read_text(encoding="utf-8")
