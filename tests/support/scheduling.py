"""A pytest plugin that sets up each test process so that the suite takes less time. No result depends on it.

xdist's `worksteal` hands each worker an unbroken run of the tests, which keeps a module's fixtures and shaders in one
process.
"""

import gc
import os

import psutil
import pytest

from support.lavapipe import compile_quickly

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # for xdist's workers, in which further threads only spin
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each of the processes that tests start compiles the package
os.environ.setdefault("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1")  # fewer page faults, in the processes started here
compile_quickly()

_WORKER_BYTES = 3 * 2**30  # at its peak
_MOST_WORKERS = 8  # each compiles the common shaders again


def pytest_xdist_auto_num_workers():
    """Returns the workers for `-n auto`: one for each core that this process may use, as far as memory allows."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(min(cores, psutil.virtual_memory().total // _WORKER_BYTES, _MOST_WORKERS), 1)


def pytest_configure():
    if "PYTEST_XDIST_WORKER" in os.environ:
        os.environ.setdefault("LP_NUM_THREADS", "0")  # the workers fill the cores, so lavapipe's threads only cost


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Keeps the garbage collector away from the imported modules, which live for as long as the process."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.set_threshold(20_000)  # from 700 allocations between collections
        gc.enable()


def pytest_unconfigure():
    gc.unfreeze()  # or OpenImageIO's bindings would report their objects as leaked at exit
