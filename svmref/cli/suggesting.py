"""Words the next command for a user to type."""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path


def as_typed(*arguments: object) -> str:
    """An svmref command that works as printed, even if svmref is not on PATH."""
    words = [*_program(), *map(str, arguments)]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def _program() -> list[str]:
    """The shortest way to name this installation, and no other that is on PATH."""
    ours = shutil.which("svmref", path=sysconfig.get_path("scripts"))
    on_path = shutil.which("svmref")
    if on_path and (ours is None or Path(on_path).samefile(ours)):
        return ["svmref"]
    if ours is None:
        return [sys.executable, "-m", "svmref"]
    nearby = Path.cwd() in Path(ours).parent.parents
    return [os.path.relpath(ours) if nearby else ours]
