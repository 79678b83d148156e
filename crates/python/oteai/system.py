"""All that the package does differently on some system. What Rust does is in the crate `oteai-system`."""

import contextlib
import ctypes
import functools
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import IO, NamedTuple

# How long a file that is in use may hold up a renaming, and how long a program has to obey Ctrl-C.
_PATIENCE = 2


class Waker(NamedTuple):
    """A signal that nothing else is likely to use, and a call that ends a thread's sleep with it."""

    signal: int
    send: Callable[[], None]


@functools.cache
def keep_freed_memory() -> None:
    """Lets each batch of a model use the last one's memory, which glibc would give back and fault in again.

    Once a block of up to 32 MB has been freed, glibc keeps twice as much: see M_MMAP_THRESHOLD in mallopt(3).
    """
    bytes(31 << 20)


if sys.platform == "win32":
    import msvcrt

    PROGRAM_ENDING = ".exe"

    def waker(thread: int) -> Waker | None:
        """No signal can be sent to a thread."""
        return None

    def lock(file: IO[str], waits: bool) -> None:
        """Until the file is closed. Raises `BlockingIOError` if it is locked already."""
        while True:
            try:
                return msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
            except OSError as error:
                # Wine gives no number.
                if error.errno and not isinstance(error, PermissionError):
                    raise
                if not waits:
                    raise BlockingIOError from None
                time.sleep(0.05)

    def rename(draft: Path, path: Path) -> None:
        """A reader or a virus scanner may have either file open for a moment."""
        end = time.monotonic() + _PATIENCE
        while time.monotonic() < end:
            with contextlib.suppress(PermissionError):
                return os.replace(draft, path)
            time.sleep(0.02)
        os.replace(draft, path)

    def stop(process: subprocess.Popen[bytes]) -> None:
        """It can only be killed, so first it has time to obey the terminal's Ctrl-C."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(_PATIENCE)
        process.kill()

    def after_fork(work: Callable[[], object]) -> None:
        """No process is forked."""

    @functools.cache
    def _job() -> ctypes.c_void_p:
        """A job object with this process in it, and so with all that it starts from now on."""
        kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        kernel.CreateJobObjectW.restype = ctypes.c_void_p
        job, this_process = ctypes.c_void_p(kernel.CreateJobObjectW(None, None)), ctypes.c_void_p(-1)
        if not kernel.AssignProcessToJobObject(job, this_process):
            raise ctypes.WinError(ctypes.get_last_error())
        return job

    def cpu_seconds() -> float:
        """Of this process and the programs that it has run since the first call."""
        # Class 1 is JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, which begins with the user's and kernel's time.
        account = (ctypes.c_int64 * 6)()
        if not ctypes.windll.kernel32.QueryInformationJobObject(_job(), 1, account, 48, None):
            raise ctypes.WinError()
        # Wine gives every job 0.
        return max(float(account[0] + account[1]) / 1e7, time.process_time())

else:
    import fcntl

    PROGRAM_ENDING = ""

    def waker(thread: int) -> Waker | None:
        return Waker(signal.SIGURG, lambda: signal.pthread_kill(thread, signal.SIGURG))

    def lock(file: IO[str], waits: bool) -> None:
        """Until the file is closed. Raises `BlockingIOError` if it is locked already."""
        fcntl.flock(file, fcntl.LOCK_EX | (0 if waits else fcntl.LOCK_NB))

    def rename(draft: Path, path: Path) -> None:
        os.replace(draft, path)

    def stop(process: subprocess.Popen[bytes]) -> None:
        """Asks it to end, unless it has."""
        process.terminate()

    def after_fork(work: Callable[[], object]) -> None:
        os.register_at_fork(after_in_child=work)

    def cpu_seconds() -> float:
        """Of this process and the programs that it has run."""
        return time.process_time() + sum(os.times()[2:4])
