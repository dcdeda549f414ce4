"""Every action, with its keys. Help, hints and the palette are all made from this table."""

from collections.abc import Mapping

from workbench.errors import BadInput

# Action, then its default keys, its hint and its description. One key may serve several
# actions: the first that the current view has is the one that runs.
ACTIONS: dict[str, dict[str, tuple[str, str, str]]] = {
    "Views": {
        "plan": ("1", "", "Read the plan"),
        "falsify": ("2", "", "Falsify: prove the checks red"),
        "freeze": ("3", "", "Freeze: the contract and its drift"),
        "assess": ("4", "", "Assess: claims against real runs"),
        "review": ("5", "", "Review: findings and notes"),
        "gate": ("6", "", "Gate: the verdict"),
        "diff": ("d 7", "diff", "The diff under review"),
        "rules": ("8", "", "The house rules"),
        "label": ("9", "", "Label pairs, to test a judge"),
        "plans": ("p", "", "Choose another plan"),
    },
    "Move": {
        "down": ("j down", "", "Down"),
        "up": ("k up", "", "Up"),
        "top": ("g home", "", "To the top"),
        "bottom": ("G end", "", "To the bottom"),
        "half_down": ("ctrl+d pagedown", "", "Down half a screen"),
        "half_up": ("ctrl+u pageup", "", "Up half a screen"),
        "next_section": ("]", "hunk", "Next hunk or heading"),
        "previous_section": ("[", "", "Previous hunk or heading"),
        "next_note": ("}", "", "Next note or finding"),
        "previous_note": ("{", "", "Previous note or finding"),
        "search": ("/", "search", "Search"),
        "next_match": ("n", "", "Next match"),
        "previous_match": ("N", "", "Previous match"),
        "other_pane": ("tab", "pane", "To the other pane"),
        "open": ("enter", "open", "Go to what is selected"),
    },
    "Run": {
        "run": ("r", "run", "Run this stage"),
        "run_one": ("t", "try one", "Run only this criterion's check"),
        "write": ("w", "write", "Verify, and write the verdicts into the plan"),
        "falsify_at": ("b", "at a commit", "Falsify at an earlier commit"),
        "cancel": ("escape ctrl+c", "cancel", "Cancel the step, the range or the search"),
    },
    "Annotate": {
        "comment": ("c", "comment", "Comment on this line or range"),
        "comment_on_plan": ("C", "", "Comment on the whole plan"),
        "suggest": ("s", "suggest", "Suggest replacement text"),
        "select": ("v", "range", "Start or drop a range"),
        "edit": ("i", "edit", "Edit this note or criterion in place"),
        "editor": ("e", "editor", "Open this line in $EDITOR"),
        "resolve": ("x", "resolve", "Resolve this note, or dismiss this finding"),
        "undo": ("u", "undo", "Undo"),
        "copy": ("y", "copy", "Copy the open feedback for an agent"),
    },
    "Decide": {
        "approve": ("a", "approve", "Approve the plan"),
        "request_changes": ("R", "request changes", "Request changes to the plan"),
        "confirm": ("a", "confirm", "Confirm this finding"),
        "sign": ("a", "sign", "Sign this criterion, or for elevated paths"),
        "accept": ("a", "accept", "Accept this choice, or a change to the terms"),
        "instead": ("c", "change", "Say what to do instead of this choice"),
        "revert": ("X", "revert", "Revert the changes outside allow"),
        "lesson": ("l", "lesson", "Draft a lesson from this confirmed finding"),
    },
    "Show": {
        "sidebar": ("o", "outline", "Show or hide the outline or file tree"),
        "compare": ("=", "compare", "Compare with the frozen or last-reviewed plan"),
        "since": ("=", "since last round", "Only what changed since the last round"),
        "split": ("|", "split", "Unified or side by side"),
        "more": ("+", "context", "More context in this file"),
        "mark": ("space", "reviewed", "Mark this file as reviewed"),
        "filter": ("f", "filter", "Filter the list"),
        "theme": ("T", "", "Light or dark"),
        "palette": ("ctrl+p :", "", "The command palette"),
        "help": ("?", "help", "Help"),
        "quit": ("q", "quit", "Close, or quit"),
    },
    "Judge": {
        "pick_a": ("a", "left", "The left one is better"),
        "pick_b": ("b", "right", "The right one is better"),
        "tie": ("t", "tie", "A tie"),
        "skip": ("s", "skip", "Skip this pair"),
        "remark": ("n", "note", "Add a note to this pair"),
        "disagreements": ("d", "disagreements", "List the disagreements"),
        "figures": ("f", "figures", "All the figures"),
    },
    "Dialogs": {
        "yes": ("y", "yes", "Yes"),
        "no": ("n", "no", "No"),
        "send": ("enter", "send", "Send the reviewers"),
        "toggle": ("space", "choose", "Choose this option"),
        "demo": (".", "", "The demo's next step"),
    },
}
DESCRIPTIONS = {name: row for group in ACTIONS.values() for name, row in group.items()}


class Keymap:
    def __init__(self, rebound: Mapping[str, str]) -> None:
        if unknown := sorted(set(rebound) - set(DESCRIPTIONS)):
            raise BadInput(
                f"Your configuration binds a key to '{unknown[0]}', which is not an action. "
                "Choose from " + ", ".join(DESCRIPTIONS)
            )
        # The user's own bindings come first, so they win over a default on the same key.
        defaults = {name: row[0] for name, row in DESCRIPTIONS.items() if name not in rebound}
        self.keys = {name: keys.split() for name, keys in {**rebound, **defaults}.items()}

    def actions_for(self, *spellings: str | None) -> list[str]:
        return [name for name, keys in self.keys.items() if any(key in spellings for key in keys)]

    def key_for(self, action: str) -> str:
        key = next(iter(self.keys[action]), "")
        return {"escape": "esc"}.get(key, key).replace("ctrl+", "^")
