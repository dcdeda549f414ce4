"""Every action, with its keys. Help, hints and the palette are all made from this table."""

from collections.abc import Mapping

from msgspec import Struct

from workbench.errors import BadInput


class Action(Struct):
    keys: str
    """The default ones, with spaces between them."""
    hint: str
    description: str


# One key may serve several actions: the first that the current view has is the one that runs.
ACTION_GROUPS: dict[str, dict[str, Action]] = {
    "Views": {
        "plan": Action("1", "", "Read the plan"),
        "falsify": Action("2", "", "Falsify: prove the checks red"),
        "freeze": Action("3", "", "Freeze: the contract and its drift"),
        "assess": Action("4", "", "Assess: claims against real runs"),
        "review": Action("5", "", "Review: findings and notes"),
        "gate": Action("6", "", "Gate: the verdict"),
        "diff": Action("d 7", "diff", "The diff under review"),
        "rules": Action("8", "", "The house rules"),
        "label": Action("9", "", "Label pairs, to test a judge"),
        "plans": Action("p", "", "Choose another plan"),
    },
    "Move": {
        "down": Action("j down", "more", "Down"),
        "up": Action("k up", "", "Up"),
        "top": Action("g home", "", "To the top"),
        "bottom": Action("G end", "", "To the bottom"),
        "half_down": Action("ctrl+d pagedown", "", "Down half a screen"),
        "half_up": Action("ctrl+u pageup", "", "Up half a screen"),
        "next_section": Action("]", "hunk", "Next hunk or heading"),
        "previous_section": Action("[", "", "Previous hunk or heading"),
        "next_note": Action("}", "", "Next note or finding"),
        "previous_note": Action("{", "", "Previous note or finding"),
        "search": Action("/", "search", "Search"),
        "next_match": Action("n", "", "Next match"),
        "previous_match": Action("N", "", "Previous match"),
        "other_pane": Action("tab", "pane", "To the other pane"),
        "open": Action("enter", "open", "Go to what is selected"),
    },
    "Run": {
        "run": Action("r", "run", "Run this stage"),
        "run_one": Action("t", "try one", "Run only this criterion's check"),
        "write": Action("w", "write", "Verify, and write the verdicts into the plan"),
        "falsify_at": Action("b", "at a commit", "Falsify at an earlier commit"),
        "cancel": Action("escape ctrl+c", "cancel", "Cancel the step, the range or the search"),
    },
    "Annotate": {
        "comment": Action("c", "comment", "Comment on this line or range"),
        "comment_on_plan": Action("C", "", "Comment on the whole plan"),
        "suggest": Action("s", "suggest", "Suggest replacement text"),
        "select": Action("v", "range", "Start or drop a range"),
        "edit": Action("i", "edit", "Edit this note or criterion in place"),
        "editor": Action("e", "editor", "Open this line in $EDITOR"),
        "resolve": Action("x", "resolve", "Resolve this note, or dismiss this finding"),
        "undo": Action("u", "undo", "Undo"),
        "copy": Action("y", "copy", "Copy the open feedback for an agent"),
    },
    "Decide": {
        "approve": Action("a", "approve", "Approve the plan"),
        "request_changes": Action("R", "request changes", "Request changes to the plan"),
        "confirm": Action("a", "confirm", "Confirm this finding"),
        "sign": Action("a", "sign", "Sign this criterion, or for elevated paths"),
        "accept": Action("a", "accept", "Accept this choice, or changed terms or tests"),
        "instead": Action("c", "change", "Say what to do instead of this choice"),
        "revert": Action("X", "revert", "Revert the changes outside allow"),
        "lesson": Action("l", "lesson", "Draft a lesson from this confirmed finding"),
    },
    "Show": {
        "sidebar": Action("o", "outline", "Show or hide the outline or file tree"),
        "compare": Action("=", "compare", "Compare with the frozen or last-reviewed plan"),
        "since": Action("=", "since last round", "Only what changed since the last round"),
        "split": Action("|", "split", "Unified or side by side"),
        "more": Action("+", "context", "More context in this file"),
        "mark": Action("space", "reviewed", "Mark this file as reviewed"),
        "filter": Action("f", "filter", "Filter the list"),
        "theme": Action("T", "", "Light or dark"),
        "palette": Action("ctrl+p :", "", "The command palette"),
        "help": Action("?", "help", "Help"),
        "quit": Action("q", "quit", "Close, or quit"),
    },
    "Judge": {
        "pick_a": Action("a", "left", "The left one is better"),
        "pick_b": Action("b", "right", "The right one is better"),
        "tie": Action("t", "tie", "A tie"),
        "skip": Action("s", "skip", "Skip this pair"),
        "remark": Action("n", "note", "Add a note to this pair"),
        "disagreements": Action("d", "disagreements", "List the disagreements"),
        "figures": Action("f", "figures", "All the figures"),
    },
    "Dialogs": {
        "yes": Action("y", "yes", "Yes"),
        "no": Action("n", "no", "No"),
        "send": Action("enter", "send", "Send the reviewers"),
        "toggle": Action("space", "choose", "Choose this option"),
        "demo": Action(".", "", "The demo's next step"),
    },
}
ACTIONS = {name: action for group in ACTION_GROUPS.values() for name, action in group.items()}


class Keymap:
    def __init__(self, rebound: Mapping[str, str]) -> None:
        unknown = sorted(set(rebound) - set(ACTIONS))
        if unknown:
            raise BadInput(
                f"Your configuration binds a key to '{unknown[0]}', which is not an action. "
                "Choose from " + ", ".join(ACTIONS)
            )
        # The user's own bindings come first, so they win over a default on the same key.
        self.keys = {name: keys.split() for name, keys in rebound.items()}
        for name, action in ACTIONS.items():
            self.keys.setdefault(name, action.keys.split())

    def actions_for(self, key: str, character: str | None) -> list[str]:
        return [name for name, keys in self.keys.items() if key in keys or character in keys]

    def key_for(self, action: str) -> str:
        """The action's first key, as the screen spells it."""
        key = next(iter(self.keys[action]), "")
        if key == "escape":
            return "esc"
        return key.replace("ctrl+", "^")
