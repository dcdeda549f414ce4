"""Which commands only a person may run. The guards enforce this, and blockers report it.

The pre-tool hook imports this on every call, so it imports nothing.
"""

_PERSONAL = (
    "accept",
    "close",
    "confirm",
    "continue",
    "dismiss",
    "judge label",
    "judge promote",
    "sign",
)


def personal_command(arguments: list[str]) -> str | None:
    """The name of the person's command that these arguments to `workbench` run, if any."""
    if _asks_for_help(arguments):
        return None
    words = [word for word in arguments if not word.startswith("-")]
    for name in _PERSONAL:
        wanted = name.split()
        if words[: len(wanted)] == wanted:
            return name
    # With no ID, `decide` only lists the choices.
    ids = words[2:] if "--plan" in arguments else words[1:]
    if words[:1] == ["decide"] and ids:
        return "decide"
    if words[:1] == ["install"] and "--undo" in arguments:
        return "install --undo"
    if words[:1] == ["note"] and any(word.startswith("--resolve") for word in arguments):
        return "note --resolve"
    return None


def _asks_for_help(arguments: list[str]) -> bool:
    """After an option, `-h` may be its value, as in `--reason -h`. After `--`, it is an operand."""
    previous = ""
    for word in arguments:
        if word == "--":
            break
        if word in ("-h", "--help") and not previous.startswith("-"):
            return True
        previous = word
    return False
