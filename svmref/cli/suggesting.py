"""Words the next command for a user to type."""

import os
import shlex
import shutil
import subprocess
import sys


def as_typed(*arguments: object) -> str:
    """An svmref command that works as printed, even if svmref is not on PATH."""
    program = ["svmref"] if shutil.which("svmref") else [sys.executable, "-m", "svmref"]
    words = [*program, *map(str, arguments)]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
