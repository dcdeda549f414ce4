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
_SHEBANG = re.compile(
    r"#!.*\b(?:(?P<python>python)|(?P<javascript>node)|(?P<shell>(?:ba|z|da)?sh\b))"
)


def _by_extension() -> dict[str, str]:
    languages: dict[str, str] = {}
    for language, extensions in EXTENSIONS.items():
        languages |= dict.fromkeys(extensions.split(), language)
    return languages


_LANGUAGE = _by_extension()


def language_named(word: str) -> str:
    """A language's name, or one of its extensions."""
    word = word.strip().lower()
    return _LANGUAGE.get(word, word)


def language_of(path: str, text: str = "") -> str:
    _, extension = posixpath.splitext(path)
    if extension:
        return language_named(extension[1:])
    shebang = _SHEBANG.match(text)
    if shebang and shebang.lastgroup:
        return shebang.lastgroup
    return ""
