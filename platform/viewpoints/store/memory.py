"""How much memory the local server, and a load beside it, may use."""

import os
import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import psutil

from viewpoints.errors import InvalidOptionError

SETTING = "VIEWPOINTS_MEMORY"
MB = 2**20
GB = 2**30
SMALLEST = 3 * GB // 4
# Enough for ten million rows, and it leaves the analyses their share of an 8 GB laptop.
LARGEST_DEFAULT = 9 * GB // 2
JAVA_OVERHEAD = GB // 2
CLIENT_EXHAUSTED = (
    "This needs more memory than the machine has free; nothing stored is lost. "
    f"Lower {SETTING} and run 'viewpoints server stop' to leave more free, or set VIEWPOINTS_WORKERS to 1."
)


@dataclass(frozen=True)
class Memory:
    """A budget in bytes, and its division."""

    total: int

    @property
    def heap(self) -> int:
        return max((self.total - JAVA_OVERHEAD) // 2, 192 * MB)

    @property
    def page_cache(self) -> int:
        return self.total - JAVA_OVERHEAD - self.heap

    @property
    def transaction(self) -> int:
        """One transaction fails at this size, well before it could exhaust the heap."""
        return self.heap * 6 // 10

    @property
    def matching(self) -> int:
        """What a load may hold in the client while it matches users and posts. The rest goes to disk."""
        return max(self.total // 3, GB // 2)


def budget() -> Memory:
    """The user's setting, or else half of the machine's memory, up to 4.5 GB."""
    machine = machine_memory()
    setting = os.environ.get(SETTING, "").strip()
    if not setting:
        return Memory(max(SMALLEST, min(machine // 2, LARGEST_DEFAULT)))
    size = re.fullmatch(r"(\d+(?:\.\d+)?) *([mg])i?b?", setting.lower())
    if not size:
        raise InvalidOptionError(f"{SETTING} is {setting!r}, which is not a size. Write it as 6g or 1500m.")
    total = int(float(size[1]) * (GB if size[2] == "g" else MB))
    if not SMALLEST <= total <= machine:
        raise InvalidOptionError(
            f"{SETTING} is {setting}. Choose between {SMALLEST // MB}m and this machine's {machine // MB}m."
        )
    return Memory(total)


def machine_memory(root: Path = Path("/")) -> int:
    """Physical memory, or less where a container or a cluster job sets a limit."""
    limits = [path.read_text().strip() for path in _cgroup_limit_files(root) if os.access(path, os.R_OK)]
    return min([int(psutil.virtual_memory().total), *(int(limit) for limit in limits if limit.isdigit())])


def _cgroup_limit_files(root: Path) -> list[Path]:
    """Where cgroups v1 and v2 keep the limits of this process's group and of the groups around it."""
    membership = root / "proc/self/cgroup"
    files = []
    for line in membership.read_text().splitlines() if membership.exists() else []:
        _, controllers, path = line.split(":", 2)
        if not controllers or "memory" in controllers.split(","):
            group = PurePosixPath(path.lstrip("/"))
            name = "memory.limit_in_bytes" if controllers else "memory.max"
            files += [root / "sys/fs/cgroup" / controllers / each / name for each in (group, *group.parents)]
    return files
