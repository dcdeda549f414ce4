"""Conventions and elevated paths are read with the scanner that reads plans."""

import pytest

from workbench.rules.selection import instructions_in

FENCED_ITEMS = {
    "bullet": "- ```sh\n  make\n\n  - code\n  @example.md\n  ```\n",
    "number": "1. ```sh\n   make\n\n   - code\n   @example.md\n   ```\n",
    "tildes": "* ~~~\n  ```\n  - code\n  @example.md\n  ~~~\n",
    "longer": "- ````text\n  ```sh\n  make\n  ```\n  - code\n  @example.md\n  ````\n",
    "template": "- ```markdown\n  ```sh\n  make\n  ```\n  - code\n  @example.md\n  ```\n",
    "own line": "- Build:\n  ```sh\n  - code\n  @example.md\n  ```\n",
}


def instruction_counts(project, agents):
    project.write("AGENTS.md", agents)
    project.write("example.md", "Only an example.\n")
    project.write("real.md", "Imported.\n")
    project.commit()
    rules = project.run("rules", "--json").json["rules"]
    return {rule["name"]: rule["instructions"] for rule in rules if rule["origin"] == "agents"}


@pytest.mark.parametrize("item", FENCED_ITEMS.values(), ids=FENCED_ITEMS)
def test_a_fenced_item_is_one_instruction_and_imports_nothing(project, item):
    agents = f"# House\n\n- First.\n{item}- Third.\n- Fourth, see @real.md\n- Fifth.\n"
    assert instruction_counts(project, agents) == {"AGENTS.md": 5, "real.md": 1}


@pytest.mark.parametrize(
    "agents",
    [
        "Text.\n\n<!--\n@real.md\n```\n@example.md\n```\n-->\n",
        "Text.\n\n    @real.md\n    ```\n    @example.md\n    ```\n",
        "Text.\n\n```inline``` and `` @example.md `` but @real.md\n",
    ],
)
def test_only_fences_and_code_spans_hide_an_import(project, agents):
    assert set(instruction_counts(project, agents)) == {"AGENTS.md", "real.md"}


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("---\n- One\n- Two\n---", 3),
        ("<!-- never closed\n\n- One\n- Two", 3),
        ("One\n\n    indented\n- Two\n- Three", 4),
        ("Title\n=====\n\n- One\n- Two", 2),
        ("One\n\n| a | b |\n|---|---|\n| c | d |\n\nThree", 3),
        ("```\ncode\n```\n\nTwo", 2),
    ],
)
def test_every_line_is_in_one_instruction(text, count):
    instructions = instructions_in(text)
    assert len(instructions) == count
    assert "".join(instructions) == text + "\n"


def test_an_unclosed_fence_loses_none_of_what_follows():
    text = "- ```sh\n" + "\n".join(f"- Convention number {n}." for n in range(500))
    instructions = instructions_in(text)
    assert "".join(instructions) == text + "\n"
    assert max(map(len, instructions)) <= 4000


def test_one_endless_line_is_shortened():
    assert instructions_in("x" * 9000) == ["x" * 3999 + "…"]


DECLARATIONS = {
    "bullet": "- ```elevated-paths\n  pay/\n  ```\n- docs/\n",
    "number": "1. ~~~elevated-paths\n   pay/\n   ~~~\n\ndocs/\n",
    "quoted bullet": "> - ```elevated-paths\n>   pay/\n>   ```\n\ndocs/\n",
    "quote": "> > ```elevated-paths\n> > pay/\n> > ```\n\ndocs/\n",
    "indented": "Text.\n\n    code\n\t```elevated-paths\n\tpay/\n\t```\ndocs/\n",
    "unclosed": "```elevated-paths\npay/",
    "any case": "``` Elevated Paths\npay/\n```\ndocs/\n",
    "remark": "```elevated_paths (see `docs`)\npay/\n```\ndocs/\n",
    "comment": "<!--\n```elevated-paths\npay/\n``` -->\ndocs/\n",
    "template": "````markdown\n```elevated-paths\npay/\n```\n````\ndocs/\n",
    "front matter": "---\n```elevated-paths\npay/\n```\n---\ndocs/\n",
    "after an unclosed fence": "```sh\nmake\n\n```elevated-paths\npay/\n```\ndocs/\n",
    "holding a shorter fence": "````elevated-paths\n```\npay/\n````\ndocs/\n",
}


@pytest.mark.parametrize("text", DECLARATIONS.values(), ids=DECLARATIONS)
def test_an_elevated_paths_fence_counts_wherever_it_stands(project, text):
    project.write("AGENTS.md", text)
    assert project.run("rules", "--json").json["elevated"] == ["pay/"]


def test_naming_elevated_paths_declares_none(project):
    project.write("AGENTS.md", "Elevated paths\npay/\n\n```sh elevated-paths\npay/\n```\n")
    assert project.run("rules", "--json").json["elevated"] == []
