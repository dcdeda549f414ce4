"""Files that hold both work and tests."""

import itertools
import json

import pytest

from workbench.suite.shared_files import with_tests_of

# WORK and TESTS stand for the two halves.
FILES = {
    "pyproject.toml": '[project]\nname = "WORK"\n\n[tool.pytest.ini_options]\naddopts = [\n'
    '  ["TESTS"],\n]\n\n[tool.ruff] # é\nx = "WORK"\n',
    "setup.cfg": "[metadata]\r\nname = WORK\r\n[tool:pytest]\r\naddopts = TESTS",
    "Cargo.toml": '[dependencies]\nWORK = "1"\n[dev-dependencies]\nTESTS = "1"\n',
    "Makefile": "X := WORK\ntest: build\n\tpytest TESTS\n\n\techo TESTS\nbuild:\n\tcc WORK\n",
    "vite.config.ts": "export default defineConfig({\n base: 'WORK',\n test: { a: 'TESTS' }\n})\n",
    "cart.py": 'def f():\n    """é.\n\n    >>> f()\n    TESTS\n    """\n    return "WORK"\n',
    "lib.rs": "/// é\n/// ```\n/// TESTS();\n/// ```\npub fn f() { WORK() }\n\nmod inner {\n"
    "    fn g() { WORK() }\n    #[cfg(test)]\n    mod tests { fn TESTS() {} }\n}\n\n"
    "#[tokio::test]\nasync fn t() { TESTS() }\n",
    "package.json": json.dumps(
        {"main": "WORK", "scripts": {"test": "TESTS", "build": "WORK"}, "jest": {"a": "TESTS"}}
    ),
}


def version(path, work, tests):
    return FILES[path].replace("WORK", work).replace("TESTS", tests)


def essence(text):
    return "".join(text.split()).replace("},}", "}}")


@pytest.mark.parametrize("path", FILES)
def test_any_work_goes_with_any_tests(path):
    for work, tests, other_work, other_tests in itertools.product(["a", "bb"], repeat=4):
        ours = version(path, work, tests)
        crossed = with_tests_of(path, ours, version(path, other_work, other_tests))
        assert essence(crossed) == essence(version(path, work, other_tests))
        assert (crossed == ours) == (tests == other_tests)


@pytest.mark.parametrize(
    ("path", "bare"),
    [
        ("pyproject.toml", '[project]\nname = "a"\n'),
        ("Makefile", "build:\n\tcc a\n"),
        ("vite.config.ts", "export default { base: 'a' }\n"),
        ("package.json", '{"main": "a"}'),
        ("lib.rs", "pub fn f() { a() }\nmod inner {}\n"),
    ],
)
def test_tests_can_be_put_in_and_taken_out(path, bare):
    full = version(path, "a", "marker")
    assert with_tests_of(path, bare, full).count("marker") == full.count("marker")
    assert "marker" not in with_tests_of(path, full, bare)


def test_prose_in_a_docstring_is_work():
    ours = version("cart.py", "a", "1")
    assert with_tests_of("cart.py", ours, ours.replace("é", "Other words")) == ours


def test_a_package_that_is_not_json_is_left_as_it_is():
    assert with_tests_of("package.json", "{oops", version("package.json", "a", "b")) == "{oops"
