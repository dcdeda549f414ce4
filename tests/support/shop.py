"""A shop whose small orders should pay 5 for delivery, and do not."""

import json
import os
import subprocess

from tests.support.project import Project, table
from tests.support.tools import give_node_modules, require_tools

TEST = "tests/test_cart.py"
CART = "def total(prices):\n    return sum(prices)\n"
FIXED = "def total(prices):\n    return sum(prices) + (5 if sum(prices) < 50 else 0)\n"
IMPORT = "from cart import total\n"
BIG = "\n\ndef test_big():\n    assert total([60, 40]) == 100\n"
SMALL = "\n\ndef test_small():\n    assert total([49]) == 54\n"
SETTINGS = '[tool.pytest.ini_options]\npythonpath = ["."]\n'
PYTHON = {
    ".gitignore": "__pycache__/\n",
    "pyproject.toml": SETTINGS,
    "cart.py": CART,
    TEST: IMPORT + BIG + SMALL,
}

JS_CART = "exports.total = (prices) => prices.reduce((a, b) => a + b, 0);\n"
JS_FIXED = JS_CART.replace(", 0)", ", prices[0] < 50 ? 5 : 0)")
JS_TESTS = """\
const { total } = require("./cart.js");

describe("total", () => {
  test("big", () => {
    expect(total([60, 40])).toBe(100);
  });
  test("small", () => {
    expect(total([49])).toBe(54);
  });
});
"""


def javascript(script):
    return {
        ".gitignore": "node_modules/\n",
        "package.json": json.dumps({"name": "shop", "scripts": {"test": script}}),
        "cart.js": JS_CART,
        "cart.test.js": JS_TESTS,
    }


GO = {
    "go.mod": "module shop\n\ngo 1.21\n",
    "cart.go": "package shop\n\nfunc Total(price int) int {\n\treturn price\n}\n",
    "cart_test.go": """\
package shop

import "testing"

func TestBig(t *testing.T) {
	t.Run("hundred", func(t *testing.T) {
		if Total(100) != 100 {
			t.Fail()
		}
	})
}

func TestSmall(t *testing.T) {
	if got := Total(49); got != 54 {
		t.Errorf("got %d", got)
	}
}
""",
}
RUST = {
    ".gitignore": "/target\n/Cargo.lock\n",
    "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": """\
pub fn total(price: u32) -> u32 {
    price
}

#[cfg(test)]
mod tests {
    #[test]
    fn big() {
        assert_eq!(super::total(100), 100);
    }

    #[test]
    fn small() {
        assert_eq!(super::total(49), 54);
    }
}
""",
}


class Shop(Project):
    @classmethod
    def open(cls, root, files):
        shop = cls.create(root)
        # Python trusts bytecode whose source has the same size and was written in the same second.
        os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
        for name, text in files.items():
            shop.write(name, text)
        if {"package.json", "go.mod", "Cargo.toml"} & files.keys():
            require_tools()
        if "cart.js" in files:
            give_node_modules(root)
        shop.commit("Open the shop")
        shop.git("switch", "-qc", "delivery")
        return shop

    def shell(self, command):
        done = subprocess.run(command, shell=True, cwd=self.root, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def plan(self, check="pytest -q", front="", kind=""):
        self.write("plan.md", table(("AC-1", "Small orders pay 5", check, "", kind), front=front))
        return self

    def frozen(self, check="pytest -q", front="", kind=""):
        self.plan(check, front, kind)
        self.run("falsify", "--yes")
        self.run("freeze")
        return self

    def fix(self):
        self.write("cart.py", FIXED)

    def verify(self, code):
        """The `tests` of its JSON. `assess` must agree with it."""
        found = self.run("verify", "--yes", "--json", code=code).json
        assessed = self.run("assess", "--json", code=min(code, 1)).json
        assert assessed["tests"] == found["tests"]
        return found["tests"]

    @property
    def verdict(self):
        return self.run("assess", "--json", code=None).by_id("verdict")["AC-1"]
