"""Long work, run in threads so that it outlives the request that started it."""

from __future__ import annotations

import logging
import math
import secrets
import shutil
import tempfile
import threading
import time
import weakref
from collections.abc import Callable, Hashable
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from werkzeug.exceptions import TooManyRequests

from viewpoints.errors import ViewpointsError
from viewpoints.progress import Progress
from viewpoints.store.memory import CLIENT_EXHAUSTED

AT_ONCE = 2
MOST_UNFINISHED = 40
FILE_SECONDS = 6 * 3600
_MOST_FINISHED = 200
_FAILURE_SECONDS = 10

Work = Callable[[Progress], Any]


@dataclass(eq=False)
class Job:
    title: str
    page: Callable[[Job], Any] | None = None
    """What to show when it is over, for work that a form asked for."""
    came_from: str | None = None
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    stage: str = "Waiting for other work to finish"
    share: float | None = None
    result: Any = None
    error: ViewpointsError | None = None
    over: threading.Event = field(default_factory=threading.Event)
    expires: float = math.inf

    @property
    def running(self) -> bool:
        return not self.over.is_set()

    def report(self, stage: str, done: float, total: float | None) -> None:
        self.stage, self.share = stage, min(done / total, 1) if total else None


class Jobs:
    """The running jobs, and the latest finished ones with their results."""

    def __init__(self) -> None:
        self._jobs: dict[Hashable, Job] = {}
        self._lock = threading.Lock()
        self._turns = threading.Semaphore(AT_ONCE)
        self._files = Path(tempfile.mkdtemp(prefix="viewpoints-web-"))
        weakref.finalize(self, shutil.rmtree, self._files, ignore_errors=True)

    def start(self, job: Job, work: Work, *, key: Hashable = None, keep: float = math.inf, queued: bool = True) -> Job:
        """Start a job, unless one with the same key is running or finished less than `keep` seconds ago.

        :param queued: Take turns with other jobs. Work that is short, or takes turns of its own, need not.
        """
        key = key or job.id
        with self._lock:
            known = self._jobs.pop(key, None)
            if known and time.monotonic() < known.expires:
                self._jobs[key] = known
                return known
            finished = [name for name, each in self._jobs.items() if not each.running]
            if len(self._jobs) - len(finished) >= MOST_UNFINISHED:
                raise TooManyRequests(f"{MOST_UNFINISHED} jobs are running or waiting. Try again when some are done.")
            for name in finished[:-_MOST_FINISHED]:
                del self._jobs[name]
            self._jobs[key] = job
        threading.Thread(target=self._run, args=[job, work, keep, queued], daemon=True).start()
        return job

    def every(self) -> list[Job]:
        with self._lock:
            return list(self._jobs.values())

    def find(self, id: str) -> Job | None:
        return next((job for job in self.every() if job.id == id), None)

    def folder(self) -> Path:
        """A private place for an upload or a download. Old ones are cleared now, and the rest when the app stops."""
        self._files.mkdir(mode=0o700, exist_ok=True)
        with self._lock:
            for old in self._files.iterdir():
                if old.stat().st_mtime < time.time() - FILE_SECONDS:
                    shutil.rmtree(old, ignore_errors=True)
        return Path(tempfile.mkdtemp(dir=self._files))

    def _run(self, job: Job, work: Work, keep: float, queued: bool) -> None:
        try:
            with self._turns if queued else nullcontext():
                job.report("Starting", 0, None)
                job.result = work(job.report)
        except ViewpointsError as error:
            job.error = error.with_traceback(None)
        except MemoryError:
            job.error = ViewpointsError(CLIENT_EXHAUSTED)
        except OSError as error:
            job.error = ViewpointsError(f"{error.strerror or error}. Check that the disk has room, then try again.")
        except Exception:
            logging.getLogger(__name__).exception("%r failed", job.title)
            job.error = ViewpointsError("This failed unexpectedly. The terminal that runs Viewpoints has the details.")
        finally:
            job.expires = time.monotonic() + (min(keep, _FAILURE_SECONDS) if job.error else keep)
            job.over.set()
