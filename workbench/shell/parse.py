"""Parse a script, or say that it could not be done."""

import functools
import re

from workbench.shell.documents import without_documents
from workbench.shell.syntax import Redirect, Script, Unparsed, Unreadable
from workbench.shell.tokens import RESERVED, Operator, Redirection, Token, group_tokens
from workbench.shell.words import read_word

_PLAIN_OPERATORS = ("&&", "||", "|")
_PLAIN_TOKEN = re.compile(
    r""" *(&&|\|\|?|(?:[\w./:=,@+*?~%^-]++|'[^']*+'|"[^"$`\\]*+")++)(?= |\Z)"""
)
_ROUGH_TOKEN = (
    r"""(?P<idle>(?<!\S)#.*|\(\([^()`\n]*+\)\)|\[\[ [^][()`\n]*+\]\])"""
    r"""|(?P<redirect>\d?(?:<<<?|[<>]&|>[>|]?|<)(?!\()|&>>?)"""
    r"""|(?P<operator>&&|\|\||[;&|()`\n])"""
    r"""|(?:\\.|'[^'\n]*+'|"(?:[^"$`\n]|\$(?!\())*+"|[^\s;&|()`<>'"\\])++"""
)


@functools.lru_cache(maxsize=64)
def parse(text: str) -> Script | Unparsed:
    """The result is shared between callers, who must not change it."""
    tokens = _plain_tokens(text)
    if tokens:
        return Script(group_tokens(text, tokens))
    from workbench.shell.grammar import Budget
    from workbench.shell.reader import Reader

    try:
        return Script(Reader(text, Budget()).read())
    except Unreadable as error:
        return Unparsed(str(error))


def guess(text: str) -> Script:
    """For what is Unparsed: split at whatever looks like an operator, and know no nesting."""
    text = without_documents(text).replace("\\\n", "")
    tokens: list[Token] = []
    redirect = ""
    for match in re.finditer(_ROUGH_TOKEN, text):
        opens = not tokens or isinstance(tokens[-1], Operator)
        if match["operator"]:
            known = match[0] in _PLAIN_OPERATORS
            tokens.append(Operator(match[0] if known else ";", match.start()))
        elif match["idle"] or match["redirect"] or (opens and match[0] in RESERVED):
            pass
        elif redirect:
            target = read_word(text, *match.span())
            tokens.append(Redirection(Redirect(redirect, target), *match.span()))
        else:
            tokens.append(read_word(text, *match.span()))
        redirect = (match["redirect"] or "").lstrip("0123456789")
    return Script(group_tokens(text, tokens))


def _plain_tokens(text: str) -> list[Token] | None:
    """Most commands are only words, chains and pipes, and are spared loading the grammar."""
    tokens: list[Token] = []
    position = 0
    opens = True
    while position < len(text):
        match = _PLAIN_TOKEN.match(text, position)
        if match is None or (opens and (match[1] in RESERVED or match[1] in _PLAIN_OPERATORS)):
            return None
        opens = match[1] in _PLAIN_OPERATORS
        if opens:
            tokens.append(Operator(match[1], match.start(1)))
        else:
            tokens.append(read_word(text, *match.span(1)))
        position = match.end()
    return None if opens else tokens
