"""Log each result that unittest's own runner is told of."""

import os
import sys
import traceback
from typing import Any

from workbench_log import Log

_TestResult = sys.modules["unittest.result"].TestResult
_STATUSES = {
    "addSuccess": "passed",
    "addFailure": "failed",
    "addError": "failed",
    "addUnexpectedSuccess": "failed",
    "addSkip": "skipped",
    "addExpectedFailure": "skipped",
}


def _start(result: Any) -> None:
    """Only the outermost run is logged, since it takes the log away from the others."""
    result.workbench_log = Log("unittest")
    result.workbench_log.keep_from_tests()


def _add(result: Any, status: str, test: Any, error: Any) -> None:
    log = getattr(result, "workbench_log", None)
    if not (log and log.path):
        return
    failure = ""
    if status == "failed" and error:
        failure = "".join(traceback.format_exception_only(error[0], error[1]))
    kind = type(test)
    if kind.__name__ == "_FailedTest":
        module = test._testMethodName
        place = os.path.abspath(module.replace(".", "/") + ".py")
        log.add("unloaded", place, "", [], failure.strip().rpartition("\n")[2])
        return
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    if file and kind.__module__.partition(".")[0] not in ("unittest", "doctest"):
        title = [kind.__name__, test.id().rpartition(".")[2]]
        log.add(status, os.path.abspath(file), "::" + "::".join(title), title, failure)
    elif status != "skipped":
        log.add(status, "", test.id(), [], failure)


def _logging(method: Any, status: str) -> Any:
    def add(result: Any, test: Any, *details: Any, **named: Any) -> Any:
        _add(result, status, test, details[0] if details else None)
        return method(result, test, *details, **named)

    return add


def _logging_subtests(method: Any) -> Any:
    def add(result: Any, test: Any, subtest: Any, err: Any) -> Any:
        if err:
            _add(result, "failed", test, err)
        return method(result, test, subtest, err)

    return add


_TestResult.startTestRun = _start
_TestResult.addSubTest = _logging_subtests(_TestResult.addSubTest)
for _name, _status in _STATUSES.items():
    setattr(_TestResult, _name, _logging(getattr(_TestResult, _name), _status))
