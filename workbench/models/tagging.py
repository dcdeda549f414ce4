"""Mark foreign text in a prompt as data."""

from workbench.text import digest


def tagged(tag: str, text: str, label: str = "") -> str:
    """The tag's suffix depends on the text, so the text cannot close it."""
    name = f"{tag}-{digest(text)[:6]}"
    attribute = f" name={label!r}" if label else ""
    return f"<{name}{attribute}>\n{text.rstrip()}\n</{name}>"
