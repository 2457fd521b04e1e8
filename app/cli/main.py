"""The entry point of the `frameloom` command.

The exit status is 0 on success, 1 if a check failed, and 2 for bad input or no usable adapter. After a signal it is 128
plus the signal's number.
"""

from __future__ import annotations

import argparse
import errno
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout

from ..distribution import VERSION
from ..errors import FrameloomError, redirecting_warnings, suggest
from ..graph.nodes.node import PLUGINS
from ..interrupts import raising_on_interrupts
from . import bench, check, diff, doctor, editor, export, fit, listings, offline, render
from .console import say

_SIGNALLED = 128  # the exit status after a signal is this plus the signal's number, as in a shell


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs a command line, by default that of `sys.argv`, and returns its exit status."""
    if arguments is None:  # the process is ours, so spare every full collection a 45 ms walk through the modules
        gc.freeze()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    options = _parse(list(sys.argv[1:] if arguments is None else arguments))
    try:
        with raising_on_interrupts(), redirecting_warnings(lambda message: say(f"warning: {message}")):
            with redirect_stdout(sys.stderr):  # what a plug-in prints as it is imported would spoil a --json result
                PLUGINS.refresh()
            PLUGINS.warn_of_failures()
            status: int = options.run(options)
            sys.stdout.flush()
    except FrameloomError as error:
        for line in str(error).splitlines():
            say(line)
        return 2
    except MemoryError:
        say("there is not enough memory. Try a smaller size or scene.")
        return 2
    except KeyboardInterrupt as interrupt:
        say("stopped.")
        return _SIGNALLED + getattr(interrupt, "number", signal.SIGINT)
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.ENOSPC, errno.EFBIG):  # the errors that writing to stdout can raise
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would flush again at exit
        if error.errno == errno.EPIPE:  # the reader has stopped, as with `| head`
            return 0
        say(f"cannot write the result: {error.strerror}")
        return 2
    return status


def _parse(arguments: list[str]) -> argparse.Namespace:
    """Parses the arguments as a command if the first one names a command, or else as the editor's."""
    with_command = argparse.ArgumentParser(prog="frameloom")
    commands = with_command.add_subparsers(required=True)
    for module in (render, offline, bench, check, diff, fit, export, listings, doctor):
        module.add_commands(commands.add_parser)
    if arguments and arguments[0] in commands.choices:
        return with_command.parse_args(arguments)

    summaries = "\n".join(f"  {name:9}{parser.description}" for name, parser in commands.choices.items())
    parser = argparse.ArgumentParser(
        prog="frameloom",
        usage="frameloom [PRESET] [options]\n       frameloom COMMAND …",
        description="Opens the editor, or runs a command.",
        epilog=f"commands (each has its own --help):\n{summaries}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"frameloom {VERSION}")
    editor.add_arguments(parser)
    options, extra = parser.parse_known_args(arguments)
    if extra and not extra[0].startswith("-"):
        parser.error(f"there is no command '{options.preset}'. {suggest(options.preset, commands.choices)}")
    return parser.parse_args(arguments) if extra else options
