"""The entry point."""

import sys


def main() -> None:
    from workbench.cli.root import run

    sys.exit(run(sys.argv[1:]))
