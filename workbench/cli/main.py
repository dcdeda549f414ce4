"""The entry point."""

import gc
import sys


def main() -> None:
    # Imports and ledgers make many objects and no garbage; looking for it costs a tenth of a run.
    gc.set_threshold(200_000, 20, 20)
    if sys.argv[1:] == ["hook", "pre-tool"]:
        # This runs before every tool call of an agent, and has no time to import click.
        from workbench.hooks.claude import run_hook

        sys.exit(run_hook("pre-tool"))
    from workbench.cli.root import run

    sys.exit(run(sys.argv[1:]))
