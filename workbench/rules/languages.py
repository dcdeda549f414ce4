"""Which language a file is in."""

import posixpath
import re

EXTENSIONS = {
    "python": "py pyi",
    "javascript": "js jsx mjs cjs",
    "typescript": "ts tsx mts cts",
    "shell": "sh bash bats",
    "go": "go",
    "rust": "rs",
    "ruby": "rb",
    "java": "java",
    "yaml": "yaml yml",
    "markdown": "md",
}
_LANGUAGE = {end: name for name, ends in EXTENSIONS.items() for end in ends.split()}
_SHEBANG = re.compile(r"#!.*\b(?:(python)|(node)|(?:ba|z|da)?sh\b)")


def language_named(word: str) -> str:
    """A language's name, or one of its extensions."""
    word = word.strip().lower()
    return _LANGUAGE.get(word, word)


def language_of(path: str, text: str = "") -> str:
    if extension := posixpath.splitext(path)[1]:
        return language_named(extension[1:])
    shebang = _SHEBANG.match(text)
    return ("python" if shebang[1] else "javascript" if shebang[2] else "shell") if shebang else ""
