import csv
import io
import json

import pytest

from tests.support.project import Project

ROW = {"id": 1, "task": "Add", "a": "=1+1\nor so", "b": "-3", "judge": "j"}
ROW |= {"a_first": "a", "b_first": "A ", "human": "a"}


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def added(project, name):
    found = project.run("judge", "import", name, "--json").json
    return found["pairs"], found["decisions"], found["labels"]


def test_importing_twice_or_from_an_export_adds_nothing(project):
    project.write("in.jsonl", lines(ROW, ROW | {"judge": "k"}, ROW | {"task": "Same ID"}))
    assert added(project, "in.jsonl") == (2, 3, 2)
    assert added(project, "in.jsonl") == (0, 0, 0)
    for form in ("jsonl", "csv"):
        project.write(f"out.{form}", project.run("judge", "export", "--format", form).out)
        assert added(project, f"out.{form}") == (0, 0, 0)
    cells = next(csv.DictReader(io.StringIO(project.read("out.csv"))))
    assert (cells["a"], cells["b"]) == ("'=1+1\nor so", "'-3")


def test_a_spreadsheets_csv_is_the_same_data(project):
    project.write("in.jsonl", lines(ROW))
    header = "\ufeffID;Task;A;B;Judge;A First;B-First;Human;\r\n"
    project.write("in.csv", header + '1;Add;"=1+1\r\nor so";-3;j;a;a;A;\r\n;;;;\r\n')
    assert added(project, "in.jsonl") == (1, 1, 1)
    assert added(project, "in.csv") == (0, 0, 0)
    project.write("spaced.csv", 'id, task, a, b\n1, Add, "=1+1\nor so", -3\n')
    assert added(project, "spaced.csv") == (0, 0, 0)


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ("{nope\n", "not a JSON object"),
        (lines({"id": 2, "task": "t", "a": "x"}), "no b"),
        (lines(ROW | {"a_first": "left"}), "a_first is 'left'"),
        (lines(ROW | {"b_first": "b"}), "an earlier row gives j another verdict"),
        (lines(ROW | {"human": "b"}), "an earlier row gives 1 another human label"),
        (lines({"id": "Total", "task": "", "a": "", "b": ""}), "both a and b are empty"),
        (lines(ROW | {"confidence": 7}), "confidence is '7'"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_taken(project, bad, cause):
    project.write("in.jsonl", lines(ROW) + bad)
    assert f"in.jsonl:2: {cause}" in project.run("judge", "import", "in.jsonl", code=2).err
    assert project.run("judge", "stats", "--json").json["judges"] == {}


def test_labels_outlive_git_clean_and_need_no_repository(project, tmp_path):
    for place in (project, Project(tmp_path / "plain")):
        place.write("in.jsonl", lines(ROW))
        place.run("judge", "import", "in.jsonl")
        project.git("clean", "-fdx")
        assert place.run("judge", "stats", "--json").json["judges"]["j"]["decided_correct"] == 1
