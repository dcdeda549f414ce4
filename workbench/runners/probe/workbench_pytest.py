"""A pytest plugin that logs each test's result. In a scratch copy it also chooses what runs."""

import json
import os
from typing import Any

from workbench_log import Log

_NO_TESTS = 5

# A Python that the tests start might not find this module.
_plugins = os.environ.pop("PYTEST_PLUGINS", "").split(",")
_others = ",".join(name for name in _plugins if name != __name__)
if _others:
    os.environ["PYTEST_PLUGINS"] = _others


def pytest_configure(config: Any) -> None:
    log = Log("pytest")
    if not log.path:
        return
    listing = os.environ.get("WORKBENCH_LEAVE_OUT")
    if listing:
        _run_to_the_end(config)
    # Before version 7, which brought the stash, the hooks that choose had other arguments.
    if listing and hasattr(config, "stash"):
        config.pluginmanager.register(_Chooser(listing))
    config.pluginmanager.register(_Recorder(config, log))


class _Recorder:
    def __init__(self, config: Any, log: Log) -> None:
        self.root = str(getattr(config, "rootpath", None) or config.rootdir)
        self.log = log
        # An xdist worker sends its reports to the process that started it, which logs them.
        self.is_worker = hasattr(config, "workerinput")
        self.failed: "set[str]" = set()

    def pytest_collection_finish(self) -> None:
        self.log.keep_from_tests()

    def pytest_collectreport(self, report: Any) -> None:
        if report.failed:
            self._add("unloaded", report)

    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.failed:
            self.failed.add(report.nodeid)
            self._add("failed", report)
        elif report.nodeid in self.failed or hasattr(report, "context"):
            return  # A subtest's failure stands, and its pass or skip is not the whole test's.
        elif report.skipped:
            self._add("skipped", report)
        elif report.passed and report.when == "call":
            self._add("passed", report)

    def _add(self, status: str, report: Any) -> None:
        if self.is_worker:
            return
        file, separator, rest = report.nodeid.partition("::")
        title = rest.partition("[")[0].split("::") if rest else []
        place = os.path.normpath(os.path.join(self.root, file))
        self.log.add(status, place, separator + rest, title, _failure(report))


def _failure(report: Any) -> str:
    if not report.failed:
        return ""
    lines = report.longreprtext.splitlines()
    marked = [line[1:] for line in lines if line.startswith(("E ", "> "))]
    return "\n".join(marked or lines[-8:])


def _run_to_the_end(config: Any) -> None:
    """One failure, or one test that was not written yet, must not hide the others."""
    config.option.continue_on_collection_errors = True
    config.option.maxfail = 0
    if os.environ.get("WORKBENCH_ONLY_TESTS"):
        config.known_args_namespace.cov_fail_under = 0
        config.args[:] = [argument for argument in config.args if _exists(argument)] or config.args


class _Chooser:
    def __init__(self, listing: str) -> None:
        with open(listing, encoding="utf-8") as file:
            left_out = json.load(file)
        self.files = set(left_out["files"])
        self.tests = set(map(tuple, left_out["tests"]))

    def pytest_ignore_collect(self, collection_path: Any) -> "bool | None":
        return True if str(collection_path) in self.files else None

    def pytest_collection_modifyitems(self, items: "list[Any]") -> None:
        items[:] = [item for item in items if not self._is_left_out(item)]

    def _is_left_out(self, item: Any) -> bool:
        file = str(item.path)
        title = item.nodeid.partition("::")[2].partition("[")[0].split("::")
        return file in self.files or (file, *title) in self.tests

    def pytest_sessionfinish(self, session: Any) -> None:
        if session.exitstatus == _NO_TESTS and (self.files or self.tests):
            session.exitstatus = 0


def _exists(argument: str) -> bool:
    path, _, name = argument.partition("::")
    if not name or not os.path.isfile(path):
        return os.path.exists(path)
    with open(path, "rb") as file:
        return name.partition("[")[0].rpartition("::")[2].encode() in file.read()
