"""A marked block that we keep up to date inside a Markdown file that is someone else's."""

import re


def _pattern(name: str) -> re.Pattern[str]:
    begin, end = (re.escape(f"<!-- workbench {name}: {edge} -->") for edge in ("begin", "end"))
    return re.compile(rf"(\r?\n)?{begin}(?:(?!{begin}).)*?{end}(?:\r?\n)?", re.S)


def without_block(text: str, name: str) -> str:
    return _pattern(name).sub("", text)


def with_block(text: str, name: str, body: str) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    block = f"<!-- workbench {name}: begin -->\n{body.strip()}\n<!-- workbench {name}: end -->\n"
    block = block.replace("\n", newline)
    old = _pattern(name).search(text)
    if old:
        leading_break = old[1] or ""
        return text[: old.start()] + leading_break + block + text[old.end() :]
    if not text:
        return block
    return text + newline + block
