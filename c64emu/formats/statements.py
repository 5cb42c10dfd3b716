"""Tells BASIC from English, and a whole line from one that was broken in two."""

import re

from c64emu.formats.keywords import KEYWORDS, TOKENS
from c64emu.formats.tokenizer import ANY_CASE, Kind, plain_signs

_ENOUGH = 400  # characters of a line to judge it by

_NAME = r"[a-z][a-z0-9]*[$%]?"
_STATEMENT_WORDS = [word for word in KEYWORDS if TOKENS[word] <= TOKENS["NEW"]]
# How a statement starts. Keywords that are also English words must be followed by what BASIC wants there.
_STATEMENT = re.compile(
    rf"""[: ]*+(?:
        (?:end|return|stop|restore|clr|cont|new)\ *(?::|$)
      | (?:for|let)\ *{_NAME}\ *[=(]
      | if.*(?:then|go\ *to) | on.*go\ *(?:to|sub) | def\ *fn | go\ *to\ *[0-9]
      | (?:run|list)[-\ 0-9]*(?::|$)
      | (?!end|return|stop|restore|clr|cont|new|for|let|if|on|def|run|list)
        (?:{"|".join(map(re.escape, _STATEMENT_WORDS))}|\?)
      | {_NAME}\ *(?:\(.*\)\ *)?=
      | (?<=:)$
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_TWO_WORDS = re.compile(r"[a-z] +[a-z]|[a-z]\.(?: |$)", re.IGNORECASE)
_WANTS_MORE = {"+", "-", "*", "/", "^", "=", "<", ">", "and", "or", "to", "step", "then", "goto", "gosub"}


def is_basic(statement: str) -> bool:
    """Whether this reads as BASIC rather than as English."""
    statement = plain_signs(statement.strip()[:_ENOUGH]).replace("\xa0", " ")
    if not _STATEMENT.match(statement):
        return False
    return not any(kind is Kind.CODE and _TWO_WORDS.search(text) for kind, text in ANY_CASE.split(statement))


def has_basic(statements: str) -> bool:
    """Whether any statement of a line reads as BASIC. The first may be a slip, or a command of an extension."""
    first, *rest = statements.split(":", 3)
    return is_basic(statements) or (not _TWO_WORDS.search(first) and any(map(is_basic, rest)))


def runs_on(statements: str, next_line: str) -> bool:
    """Whether a line of BASIC breaks off, and the text below would finish it."""
    parts = list(ANY_CASE.split(statements[:_ENOUGH].rstrip()))
    if not parts or len(statements) > _ENOUGH:
        return False
    kind, text = parts[-1]
    if kind is Kind.STRING:
        return text.count('"') == 1 and next_line.count('"') % 2 == 1
    if kind is Kind.KEYWORD:
        return text.lower() in _WANTS_MORE
    prints = any(part.kind is Kind.KEYWORD and part.text.lower() in ("print", "print#", "?") for part in parts)
    return kind is not Kind.REMARK and text.endswith(",") and not prints and next_line.strip().isdecimal()
