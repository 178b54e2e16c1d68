"""Where a student's process starts: alone, or as a server that forks one for each notebook."""

import os
import socket
import sys

from svmref.running.inside.session import Session


def serve_one() -> None:
    """Talks over standard input and output, which the student's code then cannot reach by name."""
    requests, replies = os.dup(0), os.dup(1)
    _silence()
    Session().serve(requests, replies)


def serve_forks() -> None:
    """Takes its orders from standard input, which is a socket."""
    if sys.platform == "linux":
        from svmref.running.inside import forking

        control = socket.socket(fileno=os.dup(0))
        _silence()
        forking.take_orders(control)


def _silence() -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
