"""Gives a forked child of the sandbox its own processes and files, apart from other students'."""

import ctypes
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from svmref.running import limits

assert sys.platform == "linux"

_NEW_MOUNTS, _NEW_IPC, _NEW_USER, _NEW_PIDS = 0x20000, 0x8000000, 0x10000000, 0x20000000
_NO_SETUID_OR_DEVICES = 0x2 | 0x4
_CAPABILITIES_V3 = 0x20080522

_libc = ctypes.CDLL(None, use_errno=True)


def enter(writable: Sequence[str], channel: Sequence[int]) -> None:
    """Returns in a new process. The caller stays outside, to end it all on SIGTERM."""
    user, group = os.getuid(), os.getgid()
    _succeed(_libc.unshare(_NEW_USER | _NEW_MOUNTS | _NEW_PIDS | _NEW_IPC))
    maps = {"setgroups": "deny", "uid_map": f"{user} {user} 1", "gid_map": f"{group} {group} 1"}
    for name, content in maps.items():
        Path("/proc/self", name).write_bytes(content.encode())
    options = f"size={limits.SCRATCH_BYTES},nr_inodes=10000".encode()
    for folder in writable:
        flags = ctypes.c_ulong(_NO_SETUID_OR_DEVICES)
        _succeed(_libc.mount(b"tmpfs", folder.encode(), b"tmpfs", flags, options))
    os.chdir(writable[0])
    # With no capabilities left, the mounts cannot be undone.
    _succeed(_libc.capset((ctypes.c_uint32 * 2)(_CAPABILITIES_V3, 0), (ctypes.c_uint32 * 6)()))

    endings = {signal.SIGTERM, signal.SIGCHLD}
    signal.pthread_sigmask(signal.SIG_BLOCK, endings)
    first = os.fork()
    if first == 0:
        os.setsid()
        signal.pthread_sigmask(signal.SIG_UNBLOCK, endings)
        return
    for descriptor in channel:
        os.close(descriptor)
    signal.sigwait(endings)
    os.kill(first, signal.SIGKILL)  # the kernel ends a namespace's processes with its first
    os.waitpid(first, 0)
    os._exit(0)


def _succeed(code: int) -> None:
    if code != 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
