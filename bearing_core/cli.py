"""The `bearing-lab` command. It imports only the command that was asked for, so help appears at once."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from bearing_core.errors import InputError
from bearing_core.plugins import load_installed, load_plugin

COMMANDS = {
    "fetch": "download public recordings",
    "compare": "score methods on identical draws",
    "benchmark": "score methods on every rig, under every test",
    "reproduce": "rerun both papers beside their published figures",
    "learn": "build a knowledge base from labelled recordings",
    "diagnose": "diagnose recordings",
    "trend": "follow a machine over time against a healthy baseline",
}


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows redirects in a code page, which lacks most letters
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    try:
        try:
            return _run(list(sys.argv[1:] if argv is None else argv))
        finally:
            sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        for stream in (sys.stdout, sys.stderr):  # or Python would fail to flush them as it exits
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        return 0
    except (InputError, OSError) as error:
        print(f"bearing-lab: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130


def _run(words: list[str]) -> int:
    plugins = argparse.ArgumentParser(prog="bearing-lab", add_help=False, allow_abbrev=False)
    plugins.add_argument(
        "--plugin", action="append", default=[], metavar="FILE", help="a Python file that registers your own methods"
    )
    # First, so that they may stand anywhere, and so that a command's help lists their methods.
    given, words = plugins.parse_known_args(words)
    if not {"-h", "--help"} & set(words[:1]):
        load_installed()
    for file in given.plugin:
        load_plugin(file)

    parser = argparse.ArgumentParser(
        parents=[plugins],
        prog="bearing-lab",
        usage="bearing-lab [--folder FOLDER] [--lessons FOLDER] [--plugin FILE] [Streamlit options]\n"
        "       bearing-lab COMMAND [options]",
        description="Few-shot fault diagnosis of rolling bearings. Without a command, it serves the dashboard.",
        epilog="Streamlit options include --server.port 8600, and --server.address 0.0.0.0 to let other machines in. "
        "BEARING_LAB_DATA names the data folder.",
        allow_abbrev=False,
    )
    parser.add_argument("--folder", help="offer this folder of labelled recordings to every visitor")
    parser.add_argument("--pattern", help="what the names in that folder mean, such as {class}_{rpm}_{n}")
    parser.add_argument("--lessons", metavar="FOLDER", help="offer the lesson files in this folder too")
    if not words or (words[0].startswith("-") and not {"-h", "--help"} & set(words)):
        from bearing_core.commands.serve import serve

        arguments, streamlit_options = parser.parse_known_args(words)
        return serve(arguments.folder, streamlit_options, arguments.pattern, arguments.lessons)

    commands = parser.add_subparsers(dest="command", metavar="COMMAND", prog="bearing-lab", required=True)
    for name, purpose in COMMANDS.items():
        command_parser = commands.add_parser(
            name, help=purpose, description=f"{purpose.capitalize()}.", parents=[plugins]
        )
        if name == words[0]:
            command = import_module(f"bearing_core.commands.{name}")
            command.add_arguments(command_parser)
    arguments = parser.parse_args(words)
    if arguments.plugin:  # an abbreviation, which came too late to be loaded
        parser.error("write --plugin in full")
    gc.freeze()  # the libraries stay to the end, so no collection need walk through them
    return command.run(arguments)


if __name__ == "__main__":
    sys.exit(main())
