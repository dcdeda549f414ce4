"""The entry point."""

import gc
import sys


def main() -> None:
    # Imports and ledgers make many objects and no garbage; looking for it costs a tenth of a run.
    gc.set_threshold(200_000, 20, 20)
    from workbench.cli.root import run

    sys.exit(run(sys.argv[1:]))
