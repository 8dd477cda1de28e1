"""Run Viewpoints from a fresh clone, with nothing installed but Python.

    python scripts/run.py demo      any viewpoints command
    python scripts/run.py test      the tests, with any arguments for pytest

The first run installs the project into .venv, and so does any run after pyproject.toml has changed.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
HOME = ROOT / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extra: str) -> None:
    project = (ROOT / "pyproject.toml").read_bytes()
    stamps = [HOME / f"installed-{name}" for name in (extra, "dev")]
    if any(stamp.exists() and stamp.read_bytes() == project for stamp in stamps):
        return
    print("Installing Viewpoints into .venv. This takes a minute, once.", file=sys.stderr)
    venv.create(HOME, with_pip=True, symlinks=os.name != "nt")
    # uv installs these packages several times faster than pip.
    subprocess.run([PYTHON, "-m", "pip", "install", "--quiet", "uv"], check=True)
    target = f".[{extra}]" if extra else "."
    # As pip does, so that commands start quickly. The tests import too little of their many packages to gain.
    options = ["--quiet", *([] if extra else ["--compile-bytecode"])]
    subprocess.run([PYTHON, "-m", "uv", "pip", "install", *options, "--editable", target], cwd=ROOT, check=True)
    stamps[0].write_bytes(project)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Viewpoints needs Python 3.11 or later.")
    testing = arguments[:1] == ["test"]
    try:
        install("dev" if testing else "")
    except subprocess.CalledProcessError:
        sys.exit("The installation failed, for the reason above. Check the network, and run this again.")
    if testing:
        os.chdir(ROOT)
        # Idle BLAS threads spin, and would take a core from the other test process.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    program = ["pytest", "--numprocesses=2", *arguments[1:]] if testing else ["viewpoints", *arguments]
    command = [str(PYTHON), "-m", *program]
    if os.name != "nt":
        os.execv(PYTHON, command)
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
