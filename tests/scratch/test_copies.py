"""Crossed runs in real projects with no set-up, and what they leave of the user's own."""

import json
import os
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.support.project import COMMAND
from tests.support.shop import (
    CART,
    FIXED,
    GO,
    JS_CART,
    JS_FIXED,
    JS_TESTS,
    PYTHON,
    RUST,
    TEST,
    javascript,
)
from tests.support.tools import NODE_MODULES
from tests.support.waiting import is_running, wait_for
from workbench.contract.copies import open_copy
from workbench.runners.probes import LeaveOut

PACKAGE = {
    ".gitignore": "__pycache__/\n.venv/\nuv.lock\n",
    "pyproject.toml": """\
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[project]
name = "cart"
version = "1"

[tool.uv]
no-build-isolation = true
""",
    "src/cart/__init__.py": CART,
    TEST: PYTHON[TEST],
}
PIP = "-m pip install --quiet --no-index --no-build-isolation"
TINY = "\n\ndef test_tiny():\n    assert total([1]) == 6\n"


def everything_in(*folders):
    """Each file, link and folder, with all that a write would change."""
    found = {}
    for folder in folders:
        for parent, names, files in os.walk(folder):
            names[:] = [name for name in names if name not in (".git", ".workbench")]
            for path in (Path(parent, name) for name in names + files):
                info = path.lstat()
                found[path] = (info.st_mode, info.st_size, info.st_mtime_ns, info.st_ino)
    return found


def assert_copy_touches_nothing(shop, *elsewhere):
    """The base's code, with manifests that are newer than any install, tempts a tool to sync."""
    before = everything_in(shop.root, *elsewhere), shop.git("status", "--porcelain", "--", ":!.w*")
    work = shop.work()
    with open_copy(work) as copy:
        for tree in (work.change.base_tree, work.change.tree):
            run = copy.run(tree, work.checked[0], LeaveOut())
    assert run.result.passed, run.output
    after = everything_in(shop.root, *elsewhere), shop.git("status", "--porcelain", "--", ":!.w*")
    assert after == before


def make_virtualenv(folder):
    """It borrows pip, pytest and hatchling from the one that runs these tests."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    [packages] = folder.glob("lib/*/site-packages")
    (packages / "tools.pth").write_text(sysconfig.get_path("purelib") + "\n")


@pytest.mark.parametrize(
    ("venv", "install", "check", "exact"),
    [
        (".venv", f"python {PIP} -e .", ".venv/bin/python -m pytest -q", False),
        (".venv", f"python {PIP} -e .", "PYTHONPATH=. python -m pytest -q", True),
        (".venv", "uv sync --offline --inexact", "uv run --offline python -m pytest -q", False),
        (".venv", "true", f"python {PIP} -e . && python -m pytest -q", False),
        ("../outside", f"python {PIP} -e .", "python -m pytest -q", False),
        ("../outside", "true", f"python {PIP} . && python -m pytest -q", False),
    ],
    ids=["pip", "import hook", "uv", "check installs", "outside", "check installs outside"],
)
def test_an_installed_python_project(open_shop, monkeypatch, venv, install, check, exact):
    hook = "\n[tool.hatch.build]\ndev-mode-exact = true\n" if exact else ""
    shop = open_shop(PACKAGE | {"pyproject.toml": PACKAGE["pyproject.toml"] + hook})
    folder = (shop.root / venv).resolve()
    make_virtualenv(folder)
    monkeypatch.setenv("PATH", str(folder / "bin"), prepend=":")
    shop.shell(install + (" --no-deps" if exact else ""))
    shop.frozen(check)
    shop.write("src/cart/__init__.py", FIXED)
    shop.write(TEST, shop.read(TEST) + TINY)
    assert shop.verify(code=0)["proven"] == [f"{TEST}::test_small", f"{TEST}::test_tiny"]
    assert_copy_touches_nothing(shop, folder)


@pytest.mark.parametrize("manager", ["npm", "pnpm"])
def test_a_workspace_whose_tests_import_another_package(open_shop, monkeypatch, manager):
    vitest = f"{'link' if manager == 'pnpm' else 'file'}:{NODE_MODULES}/vitest"
    cart = "workspace:*" if manager == "pnpm" else "*"
    app = {"name": "app", "dependencies": {"cart": cart, "vitest": vitest}}
    app["scripts"] = {"test": "vitest run --globals"}
    test = "packages/app/cart.test.js"
    shop = open_shop(
        {
            ".gitignore": "node_modules/\n",
            "package.json": json.dumps({"name": "shop", "workspaces": ["packages/*"]}),
            "pnpm-workspace.yaml": "packages: ['packages/*']\n",
            "packages/cart/package.json": json.dumps({"name": "cart", "version": "1.0.0"}),
            "packages/cart/index.js": JS_CART,
            "packages/app/package.json": json.dumps(app),
            test: JS_TESTS.replace("./cart.js", "cart"),
        }
    )
    monkeypatch.setenv("PATH", f"{NODE_MODULES}/pnpm", prepend=":")
    shop.shell(f"{manager} install --offline --ignore-scripts")
    shop.frozen(
        "pnpm install --offline && pnpm -r test" if manager == "pnpm" else "npm test -w app"
    )
    shop.write("packages/cart/index.js", JS_FIXED)
    shop.write(test, shop.read(test) + 'test("tiny", () => expect(total([1])).toBe(6));\n')
    assert shop.verify(code=0)["proven"] == [f"{test} > total > small", f"{test} > tiny"]
    assert_copy_touches_nothing(shop)


@pytest.mark.parametrize(
    ("files", "check", "source", "bug", "fix", "test", "name"),
    [
        (
            javascript("jest"),
            "npm test",
            "cart.js",
            JS_CART,
            JS_FIXED,
            "cart.test.js",
            "cart.test.js > total > small",
        ),
        (
            GO,
            "go test ./...",
            "cart.go",
            "return price",
            "return max(price, 54)",
            "cart_test.go",
            "shop.TestSmall",
        ),
        (
            RUST,
            "cargo test",
            "src/lib.rs",
            "    price\n",
            "    price.max(54)\n",
            "src/lib.rs",
            "shop::tests::small",
        ),
    ],
    ids=["jest", "go", "cargo"],
)
def test_builds_are_never_stale(open_shop, files, check, source, bug, fix, test, name):
    """Each edit keeps the test's size."""
    shop = open_shop(files).frozen(check)
    shop.edit(test, "54", "49")
    assert shop.verify(code=1)["weakened"] == [name]
    shop.write(test, files[test].replace("100", "200").replace("60, 40", "60, 140"))
    shop.edit(source, bug, fix)
    found = shop.verify(code=0)
    assert (found["proven"], found["weakened"]) == ([name], [])
    assert_copy_touches_nothing(shop)


def test_ignored_files_neighbours_submodules_and_git_are_all_there(open_shop, tmp_path):
    needs = "\n\ndef test_needs():\n    import os, pathlib\n"
    needs += "    assert open('../library/name').read() == open('local/name').read() == 'x'\n"
    needs += "    assert open('vendored/app.py').read() and not os.system('git describe --tags')\n"
    needs += "    pathlib.Path('local/name').write_text('x')\n"
    shop = open_shop(PYTHON | {".gitignore": "__pycache__/\nlocal/\n", TEST: PYTHON[TEST] + needs})
    library = shop.create(tmp_path / "library")
    library.write("name", "x")
    shop.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", "../library", "vendored")
    shop.commit()
    shop.git("tag", "v1")
    shop.write("local/name", "x")
    shop.frozen().fix()
    assert_copy_touches_nothing(shop, library.root)


def test_a_copy_that_cannot_run_the_tests_is_exit_3_until_setup_mends_it(open_shop):
    files = PYTHON | {".gitignore": "__pycache__/\n.cache/\n"}
    shop = open_shop(files | {"conftest.py": "open('.cache/model')\n"})
    shop.write(".cache/model", "")
    shop.frozen().fix()
    shop.write(TEST, shop.read(TEST).replace("== 54", "== 49 + 5"))
    assert "Set `setup`" in shop.run("verify", code=3).out
    assert shop.verdict == "unverified"
    shop.write(".workbench/config.yaml", "setup: mkdir -p .cache && touch .cache/model\n")
    shop.verify(code=0)


def test_kill_9_leaves_nothing_that_the_next_run_does_not_clear(open_shop, tmp_path, monkeypatch):
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    stall, pid = tmp_path / "stall", tmp_path / "pid"
    hanging = "import os, time\n"
    hanging += f"if 'WORKBENCH_COPY' in os.environ and os.path.exists('{stall}'):\n"
    hanging += f"    print(os.getpid(), file=open('{pid}', 'w'), flush=True)\n    time.sleep(600)\n"
    shop = open_shop(PYTHON | {"conftest.py": hanging}).frozen("pytest -q -p no:cacheprovider")
    shop.fix()
    shop.write(TEST, shop.read(TEST) + TINY)
    stall.touch()
    before = everything_in(shop.root)
    with subprocess.Popen([*COMMAND, "verify"], cwd=shop.root, stdout=subprocess.DEVNULL) as run:
        wait_for(lambda: pid.exists() and pid.read_text())
        run.send_signal(signal.SIGKILL)
    wait_for(lambda: not is_running(pid.read_text().strip()))
    assert list(temporary.iterdir())
    assert shop.verdict == "unverified"
    stall.unlink()
    shop.verify(code=0)
    assert list(temporary.iterdir()) == []
    assert everything_in(shop.root) == before
    assert len(shop.git("worktree", "list").splitlines()) == 1


def test_a_package_that_does_not_compile_at_the_base_proves_only_its_new_tests(open_shop):
    shop = open_shop(GO).frozen("go test ./...")
    shop.write(
        "cart.go",
        GO["cart.go"].replace("return price", "return max(price, 54)") + "const Fee = 5\n",
    )
    shop.write("cart_test.go", GO["cart_test.go"] + "func TestFee(t *testing.T) { _ = Fee }\n")
    assert shop.verify(code=0)["proven"] == ["shop.TestSmall", "shop.TestFee"]
