"""Forks a process for each notebook, from a server that has done the imports."""

import contextlib
import gc
import json
import os
import signal
import socket
import sys
from collections.abc import Sequence

from svmref.running.inside import namespaces
from svmref.running.inside.session import Session, preload

assert sys.platform == "linux"


def take_orders(control: socket.socket) -> None:
    """Forks a child for each order. No student's work passes through here."""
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


def _become_student(writable: Sequence[str], channel: Sequence[int]) -> None:
    os.setsid()
    if writable:
        namespaces.enter(writable, channel)
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed()


def _end(child: int, confined: bool) -> None:
    for kill in (os.kill, os.killpg):
        with contextlib.suppress(ProcessLookupError):
            kill(child, signal.SIGTERM if confined else signal.SIGKILL)
    os.waitpid(child, 0)
