"""Says why a statement is wrong, in its author's terms. A guess is offered only if it would mend the statement."""

import re
from collections.abc import Iterator

from c64emu.formats.spelling import STATEMENT_KEYWORDS
from c64emu.formats.syntax.expressions import CHAR, KEYWORD
from c64emu.formats.syntax.parser import first_fault
from c64emu.formats.syntax.tree import SYNTAX, Fault
from c64emu.language.outline import Step, spelt, without_strings

_WORDY = "".join(char for keyword, char in CHAR.items() if keyword.isalpha())
_WORD_ENDS = "".join(char for keyword, char in CHAR.items() if keyword[-1] in "$(")
WORD = re.compile(f"[A-Z{_WORDY}][A-Z0-9{_WORDY}]*[{_WORD_ENDS}]?|[{_WORD_ENDS}]")

# Commands of BASIC 3.5, 4 and 7, Simons' BASIC and other extensions, and of other makers' BASICs.
_FOREIGN_WORDS = """\
APPEND ARC AUTO BACKUP BANK BCKGNDS BEGIN BEND BFLASH BLOAD BLOCK BOX BSAVE CALL CATALOG CENTRE CGOTO CHAR CIRCLE CLS \
CMOB COLLISION COLOR COLOUR COPY CSET DCLOSE DELETE DESIGN DETECT DIRECTORY DISK DLOAD DO DOKE DOPEN DRAW DSAVE ELSE \
ENVELOPE EXEC EXIT FAST FCHR FCOL FETCH FILL FILTER FLASH GLOBAL GRAPHIC GSHAPE HEADER HIRES HOME HTAB INK INKEY KEY \
LINE LOCAL LOCATE LOOP LPRINT MEM MMOB MOB MODE MOVE MOVSPR MULTI MUSIC NRM PAINT PAPER PAUSE PLAY PLOT PROC RANDOMIZE \
RCOMP REC REPEAT RESET RESUME RLOCMOB ROT SCALE SCNCLR SCRATCH SCREEN SLEEP SLOW SOUND SPRCOLOR SPRITE SPRSAV SSHAPE \
SWAP TEMPO TEXT TRAP UNTIL USING VOL VPOKE VTAB WAVE WEND WHILE WINDOW"""
FOREIGN = frozenset(_FOREIGN_WORDS.split())
_KEYWORDS = sorted(STATEMENT_KEYWORDS, key=lambda keyword: (-len(keyword), keyword))
_ELSE = re.compile("(?<![A-Z])ELSE")
_COMMAND = re.compile(r"[A-Z]{2,}|[!#$%&'*/<>@\[\\\]^_]")
_ASSIGNMENT = re.compile(r"[A-Z][A-Z0-9 ]*[$%]? *(?:\(.*\) *)?=")


def are_close(typed: str, meant: str) -> bool:
    """Whether one letter was dropped, added or mistaken, or two were swapped."""
    same = next((at for at, pair in enumerate(zip(typed, meant, strict=False)) if pair[0] != pair[1]), None)
    if same is None:
        return abs(len(typed) - len(meant)) == 1
    typed, meant = typed[same:], meant[same:]
    return typed[1:] in (meant, meant[1:]) or typed == meant[1:] or typed[1::-1] + typed[2:] == meant


def _fault(code: str) -> Fault | None:
    return first_fault(code.encode("latin-1"))


def _words(code: str) -> Iterator[tuple[int, int]]:
    """The spans of what the author may have meant for names. The statement's own keyword may be run into one."""
    for word in WORD.finditer(without_strings(code)):
        if word.start() == 0 and KEYWORD.get(code[0]) in STATEMENT_KEYWORDS:
            yield 1, word.end()
        yield word.span()


def _keyword_in_name(code: str, at: int) -> tuple[int, int, str] | None:
    for start, end in _words(code):
        word = spelt(code[start:end])
        keywords = [KEYWORD[char] for char in code[start:end] if char in KEYWORD]
        if start > at or not keywords or not word[0].isalpha():
            continue
        plain = "X" * (end - start - 1) + (word[-1] if word[-1] in "$(" else "X")
        rest = _fault(code[:start] + plain + code[end:])
        is_assigned = code[end:].lstrip(" $%").startswith(CHAR["="])
        if word in CHAR and not is_assigned:
            continue
        if rest is None or (rest.at > max(at, end) and code[rest.at :].startswith(tuple(KEYWORD)) and is_assigned):
            name = word.rstrip("(")
            cause = "is a keyword" if word in CHAR else f"holds the keyword {keywords[0].rstrip('(')}"
            return start, end, f"{name} {cause}, so it cannot be a name"
    return None


def _misspelt(code: str) -> tuple[int, int, str] | None:
    """A short keyword is close to too much, unless the word ends there."""
    if not (word := WORD.match(code)):
        return None
    for end in range(min(word.end(), 8), 0, -1):
        typed = spelt(code[:end])
        is_whole = end == word.end() or code[end].isdigit()
        for keyword in _KEYWORDS:
            is_near = len(keyword) > (2 if is_whole else 4) and typed not in CHAR and are_close(typed, keyword)
            if is_near and typed.isalpha() and not _fault(CHAR[keyword] + code[end:]):
                return 0, end, f"{typed} is not a keyword; did you mean {keyword}?"
    return None


def command_of(step: Step) -> str | None:
    """The word or sign that a wrong statement starts with, if that looks like a command that BASIC V2 lacks."""
    text = spelt(without_strings(step.text))
    if (match := _COMMAND.match(text)) and not _ASSIGNMENT.match(text):
        is_unknown = step.statement.keyword in ("", "LET") and len(match[0]) != 2
        if match[0] in FOREIGN or (is_unknown and not _misspelt(step.text)):
            return match[0]
    return "ELSE" if _ELSE.search(text) else None


def explain(step: Step, fault: Fault) -> tuple[int, int, str]:
    """The offsets of the text to blame, and the message."""
    start, code = step.statement.start, step.text
    command = command_of(step)
    may_guess = command not in FOREIGN and (fault.is_vague or fault.error != SYNTAX)
    if guess := may_guess and (_keyword_in_name(code, fault.at - start) or _misspelt(code)):
        return start + guess[0], start + guess[1], guess[2]
    if command and command.isalpha():
        return start, step.statement.end, f"BASIC V2 has no command {command}"
    word = WORD.match(step.code, fault.at)
    condition = f", which fails when {fault.when}" if fault.when else ""
    return fault.at, word.end() if word else min(fault.at + 1, len(step.code)), fault.reason + condition
