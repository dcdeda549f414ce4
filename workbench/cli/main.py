"""The entry point."""

import gc
import io
import os
import sys


def main() -> None:
    if sys.getfilesystemencoding() != "utf-8":
        # Plans, paths and commands are UTF-8 whatever the locale says.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Imports and ledgers make many objects and no garbage; looking for it costs a tenth of a run.
    gc.set_threshold(200_000, 20, 20)
    if sys.argv[1:] == ["hook", "pre-tool"]:
        # This runs before every tool call of an agent, and has no time to import click.
        from workbench.hooks.claude import run_hook

        sys.exit(run_hook("pre-tool"))
    from workbench.cli.root import run

    sys.exit(run(sys.argv[1:]))
