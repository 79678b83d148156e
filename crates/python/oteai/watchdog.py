"""Ends a player's call that has gone on too long, though it runs on the caller's own thread."""

import ctypes
import signal
import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar

from . import system

_T = TypeVar("_T")
_BETWEEN_LOOKS = 0.02


class Overdue(BaseException):
    """Raised inside the call. Like Ctrl-C, it passes through `except Exception`."""


class Watchdog:
    """On Unix's main thread a signal ends a sleep or a wait too. Elsewhere only running code is ended."""

    def __init__(self) -> None:
        self._deadline: float | None = None
        self._ended, self._lock = threading.Event(), threading.Lock()
        self._caller = threading.get_ident()
        is_main = threading.current_thread() is threading.main_thread()
        self._waker = system.waker(self._caller) if is_main else None
        self._thread: threading.Thread | None = None
        self._handler: Any = None

    def within(self, seconds: float, work: Callable[[], _T]) -> _T:
        """What `work` returns. Raises `Overdue` if that takes longer than `seconds`."""
        if self._thread is None:
            if self._waker:
                self._handler = signal.signal(self._waker.signal, self._on_signal)
            self._thread = threading.Thread(target=self._watch, daemon=True)
            self._thread.start()
        deadline = time.monotonic() + seconds
        try:
            self._deadline = deadline
            result = work()
        finally:
            self._deadline = None
            if not self._waker:
                with self._lock:
                    self._deadline = None
                    self._raise_in_caller(None)
        if time.monotonic() > deadline:
            raise Overdue
        return result

    def close(self) -> None:
        if self._thread is not None:
            self._ended.set()
            self._thread.join()
            if self._waker:
                signal.signal(self._waker.signal, self._handler or signal.SIG_DFL)

    def _take_deadline(self) -> bool:
        """Whether the call is overdue. A call that swallows the exception gets another in a second."""
        now, deadline = time.monotonic(), self._deadline
        if deadline is None or now <= deadline:
            return False
        self._deadline = now + 1
        return True

    def _on_signal(self, *_: object) -> None:
        if self._take_deadline():
            raise Overdue

    def _raise_in_caller(self, kind: type[BaseException] | None) -> None:
        exception = None if kind is None else ctypes.py_object(kind)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(self._caller), exception)

    def _watch(self) -> None:
        while not self._ended.wait(_BETWEEN_LOOKS):
            with self._lock:
                if not self._waker:
                    if self._take_deadline():
                        self._raise_in_caller(Overdue)
                elif self._deadline is not None and time.monotonic() > self._deadline:
                    self._waker.send()
