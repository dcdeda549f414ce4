"""Which files each ecosystem takes for tests."""

import re

_JS = r"[cm]?[jt]sx?"
_TEST_MODULE = rf"(?:^|/)test_[^/]*\.py$|_test\.py$|(?:[._]test|\.spec|\.test-d)\.{_JS}$"
_SNAPSHOT = r"(?:^|/)(?:__snapshots__|snapshots|testdata)/|\.(?:snap|snapshot|ambr|golden)$"
_FOLDERS = (
    r"(?:^|/)(?:[Tt]ests?|__tests__|__mocks__|__fixtures__|testdata|__snapshots__|cypress|_?testing|expected|goldens?"
    r"|test[-_]?(?:utils?|helpers?|support|data|fixtures)|[\w.]+\.(?:Unit)?Tests?)/"
    r"|^(?:e2e|fixtures)/|^t/.*\.t$"
    rf"|^spec/(?:fixtures/|support/|.*\.(?:rb|{_JS})$)"
)
_FILES = (
    r"(?:^|/)(?:conftest\.py|_?testing\.py|tests?\.(?:py|rs|sh|" + _JS + r")"
    r"|[^/]*_(?:test|tests|spec)\.(?:go|rs|rb|sh|c|cc|cpp|exs|dart)|test_[^/]*\.(?:rb|sh|c|cc|cpp)"
    r"|[^/]*\.bats|[^/]*[a-z]Tests?\.(?:java|kt|php|cs|swift)|[^/]*\.(?:snap|snapshot|ambr|golden|expected)"
    rf"|[^/]*\.(?:fixtures?|mocks?)\.{_JS}"
    r"|(?:test[-_.]?(?:utils?|helpers?|setup|support)|setup[-_.]?tests?)\.\w+"
    rf"|(?:testUtils|testHelpers|testSetup|setupTests)\.{_JS}|run[-_]?tests?(?:\.\w+)?)$"
)
_SETTINGS = (
    r"(?:^|/)(?:\.?pytest\.(?:ini|toml)|tox\.ini|noxfile\.py|\.coveragerc|\.mocharc[^/]*|\.rspec"
    r"|(?:jest|vitest|playwright|cypress|ava|karma)\.(?:[\w-]+\.)*(?:conf|config|setup|workspace)"
    r"(?:\.[\w-]+)+|phpunit\.xml(?:\.dist)?|nextest\.toml)$"
)
_CHECKER = r"(?:^|[/._-])(?:tests?|checks?|verify|smoke|repro|acceptance|expected)(?:[._-][^/]*)?$"


def is_test_by_convention(path: str) -> bool:
    return bool(re.search(f"{_TEST_MODULE}|{_FOLDERS}|{_FILES}|{_SETTINGS}", path))


def is_test_module(path: str) -> bool:
    """A Python or JavaScript file that holds tests, rather than something that they use."""
    return bool(re.search(_TEST_MODULE, path))


def is_snapshot(path: str) -> bool:
    return bool(re.search(_SNAPSHOT, path))


def is_runner_settings(path: str) -> bool:
    return bool(re.search(_SETTINGS, path))


def is_named_like_a_check(path: str) -> bool:
    """Such as `scripts/smoke.sh`. The name says too little, unless a check also runs the file."""
    return bool(re.search(_CHECKER, path))


def module_of_snapshot(path: str) -> str | None:
    """The test file that jest, vitest or syrupy keeps these snapshots for."""
    match = re.fullmatch(r"(.*)__snapshots__/([^/]+)\.(snap|ambr)", path)
    if match is None:
        return None
    folder, name, suffix = match.groups()
    return f"{folder}{name}.py" if suffix == "ambr" else folder + name
