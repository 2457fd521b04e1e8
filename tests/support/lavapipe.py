"""Sets up lavapipe's shader compiler, LLVM, for many shaders that each run briefly. No pixel depends on it.

LLVM's full optimiser takes half as long again as a plain compile, and doubles a shader's speed. Nearly all of that gain
comes from keeping values in registers. So the tests turn the optimiser off, and its simplest register allocator on.
"""

import ctypes
import os
from contextlib import suppress

_ARGUMENTS = b"pytest -optimize-regalloc -regalloc=basic -enable-misched=false".split()


def compile_quickly():
    """Call this before a device is opened, since Mesa reads its settings once in each process."""
    os.environ.setdefault("GALLIVM_PERF", "nopt")
    with suppress(OSError, AttributeError):  # no lavapipe, or one that hides its LLVM
        arguments = (ctypes.c_char_p * len(_ARGUMENTS))(*_ARGUMENTS)
        ctypes.CDLL("libvulkan_lvp.so").LLVMParseCommandLineOptions(len(arguments), arguments, b"")
