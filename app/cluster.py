"""Distributes work over a Dask cluster, using the optional package `distributed`."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from itertools import islice
from time import sleep
from typing import Any, TypeVar

from .distribution import VERSION
from .errors import FrameloomError, needs_package, redirecting_warnings, warn

Result = TypeVar("Result")
Whole = TypeVar("Whole", bound=Sequence[Any])

_CONNECT_SECONDS = 10
_PARTS_PER_WORKER = 3  # parts in flight for each worker, so that a quick worker does not wait for a slow one

_adapter_lock = threading.Lock()  # a worker has many threads, but one adapter


class Cluster:
    """A connection to a Dask scheduler. `adapter` is the name by which each worker chooses its GPU adapter."""

    def __init__(self, client: Any, adapter: str | None) -> None:
        self.adapter = adapter
        self._client = client

    def split(self, whole: Whole, longest: int | None = None) -> list[Whole]:
        """Splits a sequence into enough slices to keep every worker busy, each of at most `longest` items."""
        length = -(-len(whole) // self._max_in_flight()) or 1
        length = min(length, longest or length)
        return [whole[start : start + length] for start in range(0, len(whole), length)]  # type: ignore[misc]

    def map(self, work: Callable[[Any], Result], parts: Iterable[object]) -> Generator[Result]:
        """Runs `work(part)` on the workers for each part, and yields the results in order.

        A worker's warnings and FrameloomErrors are issued again in this process. Dask retries a part whose worker is
        lost.
        """
        from distributed import KilledWorker

        remaining, started = iter(parts), deque[Any]()
        while True:
            try:
                for part in islice(remaining, max(self._max_in_flight() - len(started), 0)):
                    started.append(self._client.submit(_on_worker, VERSION, work, part, pure=False))
                if not started:
                    return
                result, warnings, failure = started.popleft().result()
            except KilledWorker as error:
                raise FrameloomError("a part of the work ended several workers in turn. Their logs say why.") from error
            except (CancelledError, OSError) as error:
                raise FrameloomError(f"the cluster's scheduler was lost: {error}") from error
            except ImportError as error:
                raise FrameloomError(f"a worker lacks a package that it needs: {error}.") from error
            for warning in warnings:
                warn(warning)
            if failure:
                raise FrameloomError(f"on a worker: {failure}")
            yield result

    def _max_in_flight(self) -> int:
        """Returns how many parts to keep in flight. Blocks until the cluster has a worker."""
        while not (workers := self._client.nthreads()):
            warn("the cluster has no workers, so the work waits for one. `dask worker ADDRESS` starts one.")
            sleep(0.2)
        return _PARTS_PER_WORKER * len(workers)


@contextmanager
def connected(address: str | None, adapter: str | None) -> Iterator[Cluster | None]:
    """Connects to the Dask scheduler at `address` and yields its cluster. Yields None if `address` is None."""
    if address is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError as error:
        raise FrameloomError(needs_package("--scheduler", "distributed")) from error
    try:
        if not address.strip():
            raise ValueError  # Dask would start a cluster of its own
        client = Client(address.strip(), timeout=_CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise FrameloomError(f"no Dask scheduler answers at '{address}', as one might at tcp://host:8786.") from error
    with client:
        yield Cluster(client, adapter)


def _on_worker(release: str, work: Callable[[Any], Any], part: object) -> tuple[Any, list[str], str]:
    """Runs one part on a worker. Returns the result, the warnings and an error message, which is empty on success."""
    if release != VERSION:
        return None, [], f"it has Frameloom {VERSION}, but this is {release}."
    warnings: list[str] = []
    with _adapter_lock, redirecting_warnings(warnings.append):
        try:
            return work(part), warnings, ""
        except FrameloomError as error:
            return None, warnings, str(error)
