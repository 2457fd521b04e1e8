"""Finds out which of the frames that were recorded into a product's command encoders have run.

WebGPU does not tell whether an encoder has been submitted, and a buffer that it uses must not be mapped until then. So
each such frame writes its number, a *receipt*, to a buffer that a small submit of Frameloom's own can copy and map.
"""

from __future__ import annotations

from collections import deque

import wgpu

from . import backend

SLOTS = 256  # receipts are kept for this many frames
_NUMBERS = 2**32 - 1  # a receipt is a u32, and never 0


def receipt_of(number: int) -> bytes:
    """The bytes that show that the frame with this number has run."""
    return (number % _NUMBERS + 1).to_bytes(4, "little")


class Receipts:
    """Follows recorded frames until each is known to have run, or to have been dropped."""

    def __init__(self, device: wgpu.GPUDevice) -> None:
        usage = wgpu.BufferUsage
        self.pending: deque[int] = deque()  # the numbers of the frames of which neither is known
        self._device = device
        self._written = device.create_buffer(label="receipts", size=4 * SLOTS, usage=usage.COPY_DST | usage.COPY_SRC)
        self._readable = device.create_buffer(size=4 * SLOTS, usage=usage.COPY_DST | usage.MAP_READ)
        self.mapping: backend.Pending | None = None  # set while a check is under way
        self._overtaken = 0  # a frame with this number had been submitted when that check began

    def write(self, encoder: wgpu.GPUCommandEncoder, number: int, staging: wgpu.GPUBuffer, offset: int) -> None:
        """Has the encoder write a frame's receipt, which `staging` holds at `offset`."""
        backend.copy_bytes(encoder, staging, offset, self._written, 4 * (number % SLOTS), 4)
        self.pending.append(number)
        while self.pending[0] <= number - SLOTS:
            self.pending.popleft()

    def start_checking(self, submitted: int) -> None:
        """Starts to read the receipts, unless that is under way. `submitted` is the last frame of Frameloom's own."""
        if self.pending and not self.mapping:
            encoder = self._device.create_command_encoder()
            backend.copy_bytes(encoder, self._written, 0, self._readable, 0, 4 * SLOTS)
            backend.submit(self._device.queue, encoder)
            self.mapping, self._overtaken = backend.start_mapping(self._readable, 4 * SLOTS), submitted

    def finish_checking(self) -> dict[int, bool]:
        """Waits for the check, and returns whether each frame that it has decided on has run, by number.

        Frames are submitted in order, so one without a receipt has been dropped if a later one has run.
        """
        assert self.mapping is not None
        self.mapping.sync_wait()
        self.mapping = None
        with backend.mapped(self._readable, 4 * SLOTS) as mapped:
            data = bytes(mapped)
        ran = {number for number in self.pending if data.startswith(receipt_of(number), 4 * (number % SLOTS))}
        last, outcomes = max(self._overtaken, *ran, -1), {}
        while self.pending and self.pending[0] <= last:
            number = self.pending.popleft()
            outcomes[number] = number in ran
        return outcomes
