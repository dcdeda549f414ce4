import json
from random import Random

from tests.support.driver import driving, in_event_loop
from workbench.git.repository import Repository
from workbench.judge.labelling import LabelSession
from workbench.judge.store import JudgeStore
from workbench.tui.label_screen import LabelScreen


def store_of(project):
    return JudgeStore(Repository(project.root))


def import_pairs(project, count):
    row = {"a": "[b]apple[/b]", "b": "pear", "judge": "j", "a_first": "a", "b_first": "a"}
    rows = (row | {"id": n, "task": f"Task {n}", "reasons": "Crisper."} for n in range(count))
    project.write("in.jsonl", "\n".join(map(json.dumps, rows)))
    project.run("judge", "import", "in.jsonl")


def key_for(ui, word):
    line = next(line for line in ui.text.split("\n") if "pear" in line)
    return "a" if line.index(word) < len(line) // 3 else "b"


@in_event_loop
async def test_labelling_by_keys(project):
    import_pairs(project, 20)
    session = LabelSession(store_of(project))
    async with driving(lambda: LabelScreen(session), (80, 24)) as ui:
        await ui.see("[b]apple[/b]")
        assert "Crisper" not in ui.text
        await ui.press(key_for(ui, "pear"), see="✗ chose")
        assert "Crisper" in ui.text
        [label] = store_of(project).labels.values()
        assert (label.choice, label.by) == ("b", "tester")
        await ui.press("d", see="1 disagreement")
        await ui.press("enter", see="(chosen by tester)")
        await ui.press("q", "q", "u", see="20 left")
        assert "Crisper" not in ui.text
        await ui.press("n")
        await ui.enter("Close call", see="Your note: Close call")
        await ui.press("t", "s", see="18 left")
        for left in reversed(range(18)):
            await ui.press(key_for(ui, "[b]apple"), see=f" {left} left")
        await ui.see("✓ trusted")
        await ui.press("f", see="kappa")
    assert store_of(project).labels[label.pair].note == "Close call"
    assert LabelSession(store_of(project)).left == 1


def test_pairs_and_sides_come_in_random_order(project):
    import_pairs(project, 200)
    session, shown = LabelSession(store_of(project), random=Random(3)), []
    while session.current:
        shown.append(session.current)
        session.skip()
    assert 70 < sum(each.swapped for each in shown) < 130
    assert 70 < sum(int(each.pair.id) for each in shown[:100]) / 100 < 130
