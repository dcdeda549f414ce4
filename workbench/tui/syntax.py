"""Syntax colour, a line at a time, so that its cost does not grow with the file."""

import threading
from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING

from rich.text import Text

from workbench.tui.drawing import styled

if TYPE_CHECKING:
    from pygments.lexer import Lexer

_LONGEST = 400
_TONES = {
    "Token.Comment": "quiet",
    "Token.Keyword": "keyword",
    "Token.Operator.Word": "keyword",
    "Token.Literal.String": "good",
    "Token.Literal.Number": "warn",
    "Token.Name.Function": "accent",
    "Token.Name.Class": "accent",
    "Token.Name.Tag": "accent",
    "Token.Name.Builtin": "code",
    "Token.Name.Decorator": "code",
}


@cache
def _tone_of(token: object) -> str | None:
    for prefix, tone in _TONES.items():
        if str(token).startswith(prefix):
            return tone
    return None


class Syntax:
    """A lexer takes longer to load than a frame lasts, so text is plain until it is ready."""

    def __init__(
        self, in_thread: Callable[[Callable[[], None]], None], on_ready: Callable[[], None]
    ) -> None:
        self._in_thread = in_thread
        self._on_ready = on_ready
        self._lexers: dict[str, Lexer | None] = {}
        self._started = threading.Event()

    def start(self) -> None:
        """No lexer is loaded before this, so that none holds up the first frame."""
        self._started.set()

    def colour(self, code: str, language: str) -> Text:
        """`language` is a fence's name for one, or a file name."""
        text = styled(code)
        if language not in self._lexers:
            self._lexers[language] = None
            self._in_thread(partial(self._load, language))
        lexer = self._lexers[language]
        if lexer and len(code) < _LONGEST:
            for start, token, value in lexer.get_tokens_unprocessed(text.plain + "\n"):
                tone = _tone_of(token)
                if tone:
                    text.stylize(tone, start, start + len(value))
        return text

    def _load(self, language: str) -> None:
        self._started.wait()
        from pygments.lexers import get_lexer_by_name, get_lexer_for_filename
        from pygments.util import ClassNotFound

        find = get_lexer_for_filename if "." in language else get_lexer_by_name
        try:
            self._lexers[language] = find(language)
        except ClassNotFound:
            return
        self._on_ready()
