"""What another process has used so far, as Linux reports it."""

import ctypes
import re
import resource
import time
from pathlib import Path


def cpu_seconds(pid: int) -> float:
    """The CPU time of all its threads, in user and kernel mode."""
    clock = ctypes.c_int()
    if code := ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)):
        raise OSError(code, f"No CPU clock for process {pid}")
    return time.clock_gettime(clock.value)


def children_cpu_seconds() -> float:
    """The CPU time of this process's children that have ended."""
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def peak_mib(pid: int) -> float:
    """The most resident memory that it has held."""
    (kib,) = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(kib) / 1024
