"""What the crossed runs add to a suite of about four seconds."""

import json
import shutil

from benchmarks.figures import WORKBENCH, Figure, medians, timer
from tests.support.shop import Shop
from tests.support.tools import give_node_modules

FILES = 8
TESTS_PER_FILE = 10
SECONDS_PER_TEST = 0.04


class Pytest:
    name = "pytest"
    check = "pytest -q"
    source = "fee.py"
    helper = "tests/helper.py"
    importing = "import helper\n"
    setting = ("pytest.ini", "[pytest]\npythonpath = .\n")
    settings = {"pyproject.toml": '[tool.pytest.ini_options]\npythonpath = ["."]\n'}
    header = "import time\n\nimport fee\n"

    def path(self, number):
        return f"tests/test_{number}.py"

    def code(self, value):
        return f"FEE = {value}\nLIMIT = 50\n"

    def test(self, name, constant, value):
        body = f"time.sleep({SECONDS_PER_TEST})\n    assert fee.{constant} == {value}"
        return f"\n\ndef test_{name}():\n    {body}\n"


class Vitest:
    name = "vitest"
    check = "npx vitest run"
    source = "fee.js"
    helper = "tests/helper.js"
    importing = 'import "./helper.js";\n'
    setting = ("vitest.config.js", "export default { test: { testTimeout: 9000 } };\n")
    settings = {"package.json": json.dumps({"type": "module"})}
    header = 'import { expect, test } from "vitest";\nimport * as fee from "../fee.js";\n'

    def path(self, number):
        return f"tests/{number}.test.js"

    def code(self, value):
        return f"export const FEE = {value};\nexport const LIMIT = 50;\n"

    def test(self, name, constant, value):
        wait = f"await new Promise((done) => setTimeout(done, {SECONDS_PER_TEST * 1000}));"
        return (
            f'\ntest("{name}", async () => {{ {wait} expect(fee.{constant}).toBe({value}); }});\n'
        )


def measure(folder):
    for runner in (Pytest(), Vitest()):
        yield from _figures(runner, _frozen_and_fixed(runner, folder / runner.name))


def _frozen_and_fixed(runner, root):
    files = runner.settings | {".gitignore": "node_modules/\n__pycache__/\n"}
    files[runner.source] = runner.code(0)
    for number in range(FILES):
        tests = [runner.test(f"{number}_{n}", "LIMIT", 50) for n in range(TESTS_PER_FILE)]
        files[runner.path(number)] = runner.header + "".join(tests)
    files[runner.path(0)] += runner.test("fee", "FEE", 5)
    files[runner.helper] = runner.code(0)
    files[runner.path(1)] = runner.importing + files[runner.path(1)]
    shop = Shop.open(root, files)
    if "package.json" in files:
        give_node_modules(root)
    shop.frozen(runner.check).write(runner.source, runner.code(5))
    return shop


def _figures(runner, shop):
    bare = timer(["bash", "-c", runner.check], shop.root)
    verify = timer([*WORKBENCH, "verify"], shop.root)
    path = runner.path(0)
    frozen = shop.read(path)

    def first_verify():
        shutil.rmtree(shop.root / ".workbench/cache/crossed", ignore_errors=True)
        return verify()

    def figure(what, measure_ours, most):
        ours, floor = medians(measure_ours, bare, runs=3)
        what = f"{runner.name}, {what}"
        if most is None:
            return Figure(what, ours, "the bare check and 0.3 s", floor + 0.3, 1)
        return Figure(what, ours, "the bare check", floor, most)

    yield figure("tests unchanged", verify, None)
    shop.write(path, frozen + runner.test("added", "FEE", 5))
    yield figure("a test added", first_verify, 2)
    yield figure("the same again", verify, None)
    shop.write(runner.source, runner.code(6))
    shop.write(path, frozen.replace(runner.test("fee", "FEE", 5), runner.test("fee", "FEE", 6)))
    yield figure("an expectation changed", first_verify, 2)
    shop.write(runner.source, runner.code(5))
    shop.write(path, frozen)
    shop.write(runner.helper, runner.code(1))
    yield figure("a helper of one file changed", first_verify, 2)
    shop.write(*runner.setting)
    yield figure("a runner setting changed", first_verify, 2)
