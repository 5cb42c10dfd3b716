"""Reads a tokenised line as the ROM does. A statement has a fault exactly if it gives SYNTAX ERROR or TYPE MISMATCH."""

import re
from collections.abc import Callable

from c64emu.formats.lines import MAX_LINE_NUMBER
from c64emu.formats.patterns import regex
from c64emu.formats.syntax.expressions import CHAR, END_OF_LINE, KEYWORD, ExpressionReader, ParseError
from c64emu.formats.syntax.tree import SYNTAX, Expression, Fault, Jump, Statement, identity

RESERVED = {"TI": "the clock", "ST": "the status of input and output"}  # variables that can only be read

_KERNAL_JUMP_TABLE = 0xFF81  # its routines know nothing of BASIC's text
_DIGITS = regex("[0-9]*")
_TO_COLON = regex('(?:"[^"\0]*"?|[^":\0])*')
_TO_COLON_OR_THEN = regex(f'(?:"[^"\0]*"?|[^":\0{CHAR["THEN"]}{CHAR["REM"]}])*')
_TO_COLON_OR_REM = regex(f'(?:"[^"\0]*"?|[^":\0{CHAR["REM"]}])*')
_JUMPS = regex('"[^"]*"?|(?:[{GOTO}{GOSUB}{THEN}{RUN}]|{GO}{TO})([0-9,]+)'.format_map(CHAR))


class _LineReader(ExpressionReader):
    statement: Statement

    def statements(self) -> list[Statement]:
        statements = []
        follows_if = False
        while (char := self.code[self.at]) != END_OF_LINE:
            if char == ":":
                self.at += 1
                follows_if = False
            else:
                statements.append(self._statement(is_jump=follows_if and char in "0123456789"))
                follows_if = self.statement.keyword == "IF"
        return statements

    def _statement(self, is_jump: bool) -> Statement:
        first = self.at
        statement = self.statement = Statement(self.offsets[first])
        self.is_sure, self.oversight = True, None
        try:
            char = self.code[first]
            if is_jump or "A" <= char <= "Z":
                statement.keyword = "GOTO" if is_jump else "LET"
            elif KEYWORD.get(char) in _READERS:
                statement.keyword = KEYWORD[char]
                self.at += 1
            else:
                raise self.missing("a statement")
            _READERS[statement.keyword](self)
        except ParseError as wrong:
            statement.fault = wrong.fault if self.is_sure else None
            self._recover(first)
            statement.unread = wrong.fault.at
        except RecursionError:
            statement.fault = Fault(SYNTAX, statement.start, "its brackets are nested too deeply")
            self._recover(first)
        statement.oversight = self.oversight
        statement.end = max(self.offsets[self.at - 1] + 1, statement.unread)
        return statement

    def _recover(self, first: int) -> None:
        """Pass a wrong statement, keeping what look like its jumps. A REM ends it, and so does an IF's THEN."""
        is_if = self.statement.keyword == "IF"
        self.at = first
        self._pass(_TO_COLON_OR_THEN if is_if else _TO_COLON_OR_REM)
        lists = [match.span(1) for match in _JUMPS.finditer(self.code, first, self.at) if match[1]]
        self.statement.jumps = [
            Jump(int(digits[0][-9:]), self.offsets[digits.start()], self.offsets[digits.end() - 1] + 1)
            for span in lists
            for digits in re.compile("[0-9]+").finditer(self.code, *span)
        ]
        if is_if:
            self.take(CHAR["THEN"])

    def _pass(self, pattern: re.Pattern[str]) -> str:
        match = pattern.match(self.code, self.at)
        assert match  # they all match an empty text
        self.at = match.end()
        return match[0]

    def _is_at_end(self) -> bool:
        return self.code[self.at] in "\0:"

    def _mark(self) -> None:
        """All so far has been read. A string that is left open takes in the spaces at the end of the line."""
        is_open = self.code[self.at] == END_OF_LINE and self.code.count('"') % 2
        self.statement.unread = self.offsets[self.at] if is_open else self.offsets[self.at - 1] + 1

    def end(self) -> None:
        if not self._is_at_end():
            raise self.missing("a colon or the end of the line")
        self._mark()

    def skip(self) -> None:
        self._mark()
        self._pass(_TO_COLON)

    def remark(self) -> None:
        self._mark()
        self.at = len(self.code) - 1

    def _only(self, when: str, read: Callable[[], object]) -> None:
        """Read something that BASIC does not always come to."""
        try:
            read()
        except ParseError as wrong:
            raise ParseError(wrong.fault._replace(when=when)) from None

    def _value(self, is_string: bool | None = False, user: str = "") -> None:
        self.statement.values.append(self.require(self.expression(), is_string, user or self.statement.keyword))

    def _target(self, node: Expression) -> Expression:
        self.statement.targets.append(node)
        if node.form == "variable" and (name := identity(node.text)) in RESERVED:
            same = "" if node.text == name else f"{node.text} is {name} to BASIC, and "
            raise self.wrong(f"{same}{name} is {RESERVED[name]}, which can only be read", node.start)
        return node

    def _jump(self) -> None:
        start = self.offsets[self.at]
        digits = self._pass(_DIGITS)
        number = int(digits.lstrip("0")[:9] or "0")
        if number > MAX_LINE_NUMBER:
            raise self.wrong(f"a line number cannot be over {MAX_LINE_NUMBER}", start)
        self.statement.jumps.append(Jump(number, start, self.offsets[self.at - 1] + 1 if digits else start))

    def let(self) -> None:
        target = self._target(self.variable())
        self.expect(CHAR["="])
        self._value(target.is_string, target.text)
        self.end()

    def for_(self) -> None:
        self._target(self.plain_name("a loop's counter"))
        for keyword in ("=", "TO"):
            self.expect(CHAR[keyword])
            self._value()
        if self.take(CHAR["STEP"]):
            self._value()
        self.end()

    def next(self) -> None:
        if self._is_at_end():
            self.end()
        else:
            self.variables()

    def variables(self) -> None:
        self._target(self.variable())
        while self.take(","):
            self._target(self.variable())
        self.end()

    def input(self) -> None:
        if self.code[self.at] == '"':
            self.statement.values.append(prompt := self.string())
            if self.text[prompt.end] == " " and self.code[self.at] == ";":
                raise self.wrong("INPUT allows no space between its prompt and the semicolon", prompt.end)
            self.expect(";")
        self.variables()

    def input_file(self) -> None:
        self._value()
        self.expect(",")
        self.variables()

    def get(self) -> None:
        if self.take("#"):
            self.statement.keyword = "GET#"
            self.input_file()
        else:
            self.variables()

    def goto(self) -> None:
        self._jump()
        self.skip()

    def go(self) -> None:
        self.expect(CHAR["TO"])
        self.statement.keyword = "GOTO"
        self.goto()

    def run(self) -> None:
        if self._is_at_end():
            self.end()
        else:
            self.goto()

    def if_(self) -> None:
        self._value(None)
        if self.code[self.at] != CHAR["GOTO"]:
            self.expect(CHAR["THEN"])
        self._mark()

    def on(self) -> None:
        self._value()
        keyword = KEYWORD.get(self.code[self.at])
        if keyword not in ("GOTO", "GOSUB"):
            raise self.missing("GOTO or GOSUB")
        self.statement.keyword = f"ON {keyword}"
        self.at += 1
        self._jump()
        self._only("ON goes that far in its list", self._further_jumps)

    def _further_jumps(self) -> None:
        while self.take(","):
            self._jump()
        self.end()

    def list_(self) -> None:
        if self.code[self.at] in "0123456789":
            self._jump()
        if self.take(CHAR["-"]):
            if self.code[self.at] not in "0123456789":
                self.skip()
                return
            self._jump()
        self.end()

    def def_(self) -> None:
        self.expect(CHAR["FN"])
        self.statement.targets.append(self.plain_name("a function")._replace(form="fn"))
        self.expect("(")
        self._target(self.plain_name("a function's parameter"))
        self.expect(")")
        self.expect(CHAR["="])
        self._only("the function is called", self._body)

    def _body(self) -> None:
        self._value(user="a function's result")
        self.end()

    def _arguments(self, kinds: tuple[bool, ...], least: int) -> None:
        for count, is_string in enumerate(kinds):
            if count >= least and self._is_at_end():
                break
            if count:
                self.expect(",")
            self._value(is_string)

    def poke(self) -> None:
        self._arguments((False, False, False) if self.statement.keyword == "WAIT" else (False, False), 2)
        self.end()

    def open(self) -> None:
        self._arguments((False, False, False, True), 1)
        self.end()

    def save(self) -> None:
        self._arguments((True, False, False), 0)
        if self.statement.keyword == "LOAD":  # the program starts again, and never reads on
            self.skip()
        else:
            self.end()

    def sys(self) -> None:
        self._value()
        address = self.statement.values[0]
        if address.form == "number" and address.text.isdigit() and int(address.text) >= _KERNAL_JUMP_TABLE:
            self.end()
        else:
            self.skip()  # arguments, for the machine code to read

    def print_file(self) -> None:
        self._value()
        if not self._is_at_end():
            self.expect(",")
        self.print()

    def print(self) -> None:
        while (char := self.code[self.at]) not in "\0:":
            if char in ",;":
                self.at += 1
            elif (keyword := KEYWORD.get(char)) in ("TAB(", "SPC("):
                start = self.offsets[self.at]
                self.at += 1
                count = self.number(keyword[:-1])
                self.statement.values.append(Expression("function", keyword[:-1], start, start + 1, True, (count,)))
                self.expect(")")
            elif char == "#" and self.code[self.at - 1] == CHAR["PRINT"]:
                raise self.wrong("PRINT# is one keyword, with no space in it, and ?# does not stand for it")
            else:
                self.statement.values.append(self.expression())
        self._mark()


_READERS: dict[str, Callable[[_LineReader], None]] = {
    keyword: reader
    for keywords, reader in {
        "END STOP RETURN RESTORE CONT CLR NEW": _LineReader.end,
        "LET": _LineReader.let,
        "FOR": _LineReader.for_,
        "NEXT": _LineReader.next,
        "DATA": _LineReader.skip,
        "REM": _LineReader.remark,
        "DIM READ": _LineReader.variables,
        "INPUT": _LineReader.input,
        "INPUT#": _LineReader.input_file,
        "GET": _LineReader.get,
        "GOTO GOSUB": _LineReader.goto,
        "GO": _LineReader.go,
        "RUN": _LineReader.run,
        "IF": _LineReader.if_,
        "ON": _LineReader.on,
        "LIST": _LineReader.list_,
        "DEF": _LineReader.def_,
        "POKE WAIT": _LineReader.poke,
        "OPEN CLOSE": _LineReader.open,
        "LOAD SAVE VERIFY": _LineReader.save,
        "SYS": _LineReader.sys,
        "PRINT# CMD": _LineReader.print_file,
        "PRINT": _LineReader.print,
    }.items()
    for keyword in keywords.split()
}


def parse_line(text: bytes) -> list[Statement]:
    """The statements in a line's tokenised text, which is without its number. Empty ones are left out."""
    return _LineReader(text).statements()


def first_fault(text: bytes) -> Fault | None:
    return next((statement.fault for statement in parse_line(text) if statement.fault), None)
