"""Run `go test` with -json, log each result, and print what the command would have printed."""

import json
import os
import subprocess
import sys
from typing import Any

sys.dont_write_bytecode = True
sys.path.append(os.path.dirname(__file__))

from workbench_log import Log  # noqa: E402

_NOT_A_TEST_RUN = {"bench", "fuzz", "list", "c", "n", "h", "help", "C"}
_STATUSES = {"pass": "passed", "fail": "failed", "skip": "skipped"}


class _Reader:
    def __init__(self, log: Log, flags: "set[str]", names_packages: bool) -> None:
        self.log = log
        self.is_verbose = "v" in flags or "test.v" in flags
        self.is_silent = "json" in flags
        self.names_packages = names_packages
        self.said: "dict[tuple[str, str], list[str]]" = {}
        self.parents: "set[tuple[str, str]]" = set()
        self.with_failures: "set[tuple[str, str]]" = set()

    def read(self, event: "dict[str, Any]") -> None:
        action, package, test = event["Action"], event.get("Package", ""), event.get("Test", "")
        if action == "build-output":
            self._print(event["Output"])
        elif action == "output":
            if self.is_verbose:
                self._print(event["Output"])
            if not event["Output"].startswith("=== "):
                self.said.setdefault((package, test), []).append(event["Output"])
        elif action in _STATUSES and test:
            self._end_test(package, test, action)
        elif action in _STATUSES:
            self._end_package(package, action)

    def _end_test(self, package: str, test: str, action: str) -> None:
        said = self.said.pop((package, test), [])
        title = test.split("/")
        above = {(package, "/".join(title[:length])) for length in range(len(title))}
        self.parents |= above
        failure = ""
        if action == "fail":
            self.with_failures |= above
            heading = [line for line in said if line.lstrip().startswith("--- FAIL")]
            failure = "".join(line for line in said if line not in heading)
            self.said.setdefault((package, ""), []).extend([*heading, failure])
        # A test with subtests says no more than they do, unless it fails by itself.
        fails_by_itself = action == "fail" and (package, test) not in self.with_failures
        if fails_by_itself or (package, test) not in self.parents:
            self.log.add(_STATUSES[action], package, f".{test}", title[:1], failure)

    def _end_package(self, package: str, action: str) -> None:
        said = []
        # A test that never ended may hold the panic that ended it.
        for key in sorted((key for key in self.said if key[0] == package), reverse=True):
            said += self.said.pop(key)
        if action == "fail" and (package, "") not in self.with_failures:
            self.log.add("unloaded", package, "", [], "".join(said))
        if not self.is_verbose:
            only_summary = action != "fail" and self.names_packages
            self._print("".join(said[-1:] if only_summary else said))

    def _print(self, text: str) -> None:
        if not self.is_silent:
            sys.stdout.buffer.write(text.encode(errors="replace"))
            sys.stdout.buffer.flush()


def main(go: str, arguments: "list[str]") -> int:
    flags = {word.lstrip("-").partition("=")[0] for word in arguments if word.startswith("-")}
    if flags & _NOT_A_TEST_RUN:
        os.execv(go, [go, "test", *arguments])
    log = Log("go")
    log.keep_from_tests()
    names_packages = any(word.startswith(".") or "/" in word for word in arguments)
    reader = _Reader(log, flags, names_packages)
    with subprocess.Popen([go, "test", "-json", *arguments], stdout=subprocess.PIPE) as process:
        for line in process.stdout or ():
            is_event = line.startswith(b"{") and b'"Action":' in line
            if is_event:
                reader.read(json.loads(line))
            if reader.is_silent or not is_event:
                sys.stdout.buffer.write(line)
    if process.returncode and names_packages and not reader.is_silent:
        sys.stdout.buffer.write(b"FAIL\n")
    return process.returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[3:]))
