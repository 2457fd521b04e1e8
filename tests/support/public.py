"""Describes the command line and the Python API as data, to compare a release with a later commit."""

import argparse
import contextlib
import dataclasses
import inspect
from unittest import mock

import frameloom
from frameloom.cli.main import main


def usage_of_commands():
    """For each command, and "" for the editor: each flag or positional argument, and what it takes."""
    parsers = []
    create = argparse.ArgumentParser.__init__

    def remember(parser, *arguments, **options):
        parsers.append(parser)
        create(parser, *arguments, **options)

    with (
        mock.patch.object(argparse.ArgumentParser, "__init__", remember),
        contextlib.suppress(SystemExit),
        contextlib.redirect_stdout(None),
    ):
        main(["--version"])
    return {
        " ".join(parser.prog.split()[1:]): {
            name: {
                "nargs": action.nargs,
                "required": action.required,
                "choices": list(action.choices or ()),
                "default": action.default,
            }
            for action in parser._actions
            for name in action.option_strings or [action.metavar]
        }
        for parser in parsers
        if not parser._subparsers
    }


def python_api():
    """The parameters of each public function and method, the members of each public record, and errors' bases."""

    def parameters(function):
        found = inspect.signature(function).parameters.values()
        return [
            [each.name, each.kind.name, None if each.default is each.empty else repr(each.default)] for each in found
        ]

    calls, members = {}, {}
    for name in frameloom.__all__:
        thing = getattr(frameloom, name)
        if name == "Preset":  # which has no public attributes
            members[name] = []
        elif inspect.isfunction(thing):
            calls[name] = parameters(thing)
        elif issubclass(thing, Exception):
            members[name] = [base.__name__ for base in thing.__mro__]
        else:
            public = {key: value for key, value in inspect.getmembers(thing) if key[0] != "_"}
            fields = dataclasses.fields(thing) if dataclasses.is_dataclass(thing) else ()
            members[name] = sorted({*public, *(field.name for field in fields)})
            calls[name] = parameters(thing)
            calls |= {f"{name}.{key}": parameters(value) for key, value in public.items() if inspect.isfunction(value)}
    return {"calls": calls, "members": members}
