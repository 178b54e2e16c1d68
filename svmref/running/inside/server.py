"""Where a student's process starts: forked from a server that has done the imports, or alone."""

import contextlib
import gc
import json
import os
import signal
import socket
import sys
from collections.abc import Sequence

from svmref.running.inside.session import Session, preload


def serve_one() -> None:
    """Talks over standard input and output, which the student's code then cannot reach by name."""
    requests, replies = os.dup(0), os.dup(1)
    _silence()
    Session().serve(requests, replies)


def serve_forks() -> None:
    """Forks a child for each order on standard input. No student's work passes through here."""
    assert sys.platform == "linux"
    control = socket.socket(fileno=os.dup(0))
    _silence()
    session = Session()
    while True:
        message, channel, _, _ = socket.recv_fds(control, 65536, 2)
        if not message:
            return
        order = json.loads(message)
        preload(order["modules"])
        gc.freeze()  # or a child's first collection would copy every page
        child = os.fork()
        if child == 0:
            try:
                control.close()
                _become_student(order["writable"], channel)
                session.serve(*channel)
            finally:
                os._exit(1)
        for descriptor in channel:
            os.close(descriptor)
        try:
            control.recv(1)  # the order to stop, or the end of the grader
        finally:
            _end(child, confined=bool(order["writable"]))
        control.send(b".")


def _silence() -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)


def _become_student(writable: Sequence[str], channel: Sequence[int]) -> None:
    assert sys.platform == "linux"
    os.setsid()
    if writable:
        from svmref.running.inside import namespaces

        namespaces.enter(writable, channel)
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed()


def _end(child: int, confined: bool) -> None:
    assert sys.platform == "linux"
    for kill in (os.kill, os.killpg):
        with contextlib.suppress(ProcessLookupError):
            kill(child, signal.SIGTERM if confined else signal.SIGKILL)
    os.waitpid(child, 0)
