"""Stops an endless loop in a student's function."""

import ctypes
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

PATIENCE = 3  # seconds on the clock that count as one of work


class OutOfTime(BaseException):
    """Not an Exception, so that a student's `except Exception` lets it through."""


@contextmanager
def deadline(seconds: float) -> Iterator[None]:
    """Raise OutOfTime inside the block after `seconds` of work. C code is not interrupted."""
    has_alarm = sys.platform != "win32" and threading.current_thread() is threading.main_thread()
    with _alarm(seconds) if has_alarm else _timer_thread(seconds):
        yield


@contextmanager
def _alarm(seconds: float) -> Iterator[None]:
    assert sys.platform != "win32"
    armed, cpu, clock = True, time.thread_time(), time.monotonic()

    def ring(*_: object) -> None:
        # A busy machine must not cost marks, and a sleeping answer must still be stopped.
        spent = max(time.thread_time() - cpu, (time.monotonic() - clock) / PATIENCE)
        if armed and spent >= seconds:
            raise OutOfTime

    handler = signal.signal(signal.SIGALRM, ring)
    # The alarm repeats until the time is spent, and again if a bare `except:` swallows it.
    earlier_timer = signal.setitimer(signal.ITIMER_REAL, seconds, 0.25)
    try:
        yield
    finally:
        armed = False
        signal.setitimer(signal.ITIMER_REAL, *earlier_timer)
        signal.signal(signal.SIGALRM, handler)


@contextmanager
def _timer_thread(seconds: float) -> Iterator[None]:
    """Where there are no signals, another thread plants the exception in this one."""
    arguments = ctypes.c_ulong(threading.get_ident()), ctypes.py_object(OutOfTime)
    timer = threading.Timer(seconds, ctypes.pythonapi.PyThreadState_SetAsyncExc, arguments)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
