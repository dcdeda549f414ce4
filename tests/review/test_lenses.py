import pytest

from tests.support.server import submit
from workbench.errors import BadInput
from workbench.review.bundle import Options
from workbench.review.lenses import load_packs, parse_pack
from workbench.review.round import review

PACK = "name: mine\nlenses:\n  - id: naming\n    prompt: {}\n"


def test_the_built_in_packs_are_valid_and_overlays_attach_by_glob():
    packs = load_packs(None)
    assert not packs.problems
    assert [pack.name for pack in packs.choose(["code"], ["src/a.py"])] == ["code", "python"]
    assert [pack.name for pack in packs.choose(["code"], ["a.tsx", "b.md"])] == [
        "code",
        "typescript",
    ]


def test_packs_written_for_another_harness_load_unchanged(shared):
    paths = sorted((shared / "lens-packs").iterdir())
    assert [parse_pack(path.read_text(), path.name).name for path in paths] == [
        "code",
        "plan",
        "ux",
    ]


@pytest.mark.parametrize(
    "bar",
    ["The work passes if there are zero critical findings.", "At most 2 major issues are fine."],
)
def test_a_pack_that_states_a_bar_is_rejected(project, bar):
    project.write(".workbench/lenses/mine.yaml", PACK.format(bar))
    assert "mine.yaml:4" in project.run("lenses", code=2).err


def test_a_change_cannot_rewrite_the_pack_that_judges_it(project, server):
    project.write(".workbench/lenses/mine.yaml", PACK.format("Look hard at names."))
    project.commit()
    project.freeze()
    project.implement()
    project.write(".workbench/lenses/mine.yaml", PACK.format("Look away."))
    review(project.work(), Options(packs=["mine"]))
    assert "Look hard at names." in server.everything


def test_the_visual_pack_needs_a_picture_and_its_findings_cite_one(built, server, tmp_path):
    with pytest.raises(BadInput, match="--screenshot"):
        review(built.work(), Options(packs=["visual"]))
    (picture := tmp_path / "home.png").write_bytes(b"\x89PNG")
    server.script = lambda seen: submit(seen, {"claim": "The title is cut off", "path": "home.png"})
    done = review(built.work(), Options(packs=["visual"], screenshots=[picture]))
    assert done.findings[0].status == "open"
    assert '"type": "image"' in server.everything
    assert "does not count" in built.run("gate", code=1).out
