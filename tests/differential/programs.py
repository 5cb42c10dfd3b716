"""Random BASIC sessions: a program in petcat's conventions, and what is typed once it is in memory.

Nothing here reads a clock, or POKEs or calls an address, so a session has one right result.
"""

import random
import re
from typing import NamedTuple

from c64emu.formats.keywords import KEYWORDS

NUMBERS = ["a", "b", "c", "x1", "xy", "zz", "n"]
INTEGERS = ["a%", "k%", "xy%"]
STRINGS = ["a$", "b$", "c$", "xy$"]
COUNTERS = ["i", "j", "k"]
ARRAYS = {"v": [12], "w%": [3, 4], "m": [2, 3, 2], "s$": [9], "t$": [2, 2], "u": [10], "r$": [10]}
DIM = "dim v(12),w%(3,4),m(2,3,2),s$(9),t$(2,2)"
RELATIONS = ["<", "=", ">", "<>", "<=", ">=", "><", "=<", "= >"]
# The original takes GO( for a function, and works out LOG and the like of a string from leftovers before it objects.
UNSAFE = {
    "GO",
    "LOG",
    "SQR",
    "EXP",
    "TAN",
    "RND",
    "POKE",
    "PEEK",
    "SYS",
    "WAIT",
    "USR",
    "LOAD",
    "SAVE",
    "VERIFY",
    "OPEN",
}
WORDS = [keyword.lower() for keyword in KEYWORDS if keyword not in UNSAFE]
DEBRIS = [
    *WORDS,
    *'(),;:"$%#.e ',
    *"(),;:",
    "0",
    "1",
    "256",
    "-1",
    "1e38",
    "99999",
    "a",
    "a$",
    "k%",
    "v(",
    "st",
    "{$ff}",
]
ANSWERS = ["1", "-2.5", "3e2", "", " 7 8", "hello", '"a,b"', '"open', '"x"y', "4:5", "12x", ".", "40000", "a b "]
LEXEME = re.compile(r'"[^"]*"|\{.*?\}|rnd\(1\)|[a-z]+[0-9]?[$%]?|\d+|.')


class Session(NamedTuple):
    program: str
    keys: str


def uses_leftovers(text):
    """Whether the line may hold a mistake like A=B$<C$ or A$+-1, where the original goes on with leftovers."""
    text = re.sub('"[^"]*"', "$", text)
    between = re.split("[<=>]", text)[1:-1]
    return bool(re.search(r"\$.*\+[ +]*(-|not)", text)) or any(
        "$" in part and part.count("(") == part.count(")") and not re.search(":| and | or | then ", part)
        for part in between
    )


class Writer:
    """Writes the parts of programs."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice

    def between(self, low, high):
        return self.random.randint(low, high)

    def one_of(self, *makers):
        return self.pick(makers)()

    def several(self, maker, most, separator=","):
        return separator.join(maker() for _ in range(self.between(1, most)))

    def element(self, names, depth):
        name = self.pick(names)
        subscripts = (self.small(bound, depth - 1) if self.between(0, 5) else "q" for bound in ARRAYS[name])
        return f"{name}({','.join(subscripts)})"

    def small(self, most, depth):
        """An expression that is nearly always from 0 to `most`."""
        if depth > 0 and self.between(0, 3) == 0:
            return f"len({self.string(depth - 1)})and{most}"
        return self.pick([str(self.between(0, most)), f"{self.pick(COUNTERS)}and {most}", f"{most}.9"])

    def number_place(self, depth=1):
        if self.between(0, 2):
            return self.pick(NUMBERS * 2 + INTEGERS)
        return self.element(["v", "w%", "m", "u"], depth)

    def string_place(self, depth=1):
        return self.pick(STRINGS) if self.between(0, 2) else self.element(["s$", "t$", "r$"], depth)

    def place(self):
        return self.one_of(self.number_place, self.string_place)

    def literal(self):
        return self.pick([str(self.between(0, 9)), str(self.between(0, 300)), f"{self.between(0, 40) / 8}", ".1"])

    def text(self):
        return '"' + "".join(self.random.choices("abc 12,:.-", k=self.between(0, 9))) + '"'

    def number(self, depth=2):
        if depth <= 0:
            return self.one_of(self.literal, lambda: self.number_place(0), lambda: self.pick(COUNTERS))
        less = depth - 1
        return self.one_of(
            lambda: self.number(0),
            lambda: self.number_place(depth),
            lambda: self.number(less) + self.pick("++--*") + self.number(less),
            lambda: f"{self.number(less)}/{self.between(1, 9)}",
            lambda: f"({self.number(less)})",
            lambda: self.pick("-+") + self.number(less),
            lambda: f"({self.condition(less)})",
            lambda: f"{self.pick(['int', 'abs', 'sgn', 'sin', 'fnf', 'fn g', 'pos', 'fre'])}({self.number(less)})",
            lambda: f"{self.pick(['len', 'val', 'len', 'fre'])}({self.string(less)})",
            lambda: f'asc({self.string(less)}+"x")',
            lambda: self.pick(["rnd(1)", "{$ff}", "st", "2^" + self.small(5, 0)]),
        )

    def string(self, depth=2):
        if depth <= 0:
            return self.one_of(self.text, lambda: self.string_place(0))
        less = depth - 1
        return self.one_of(
            lambda: self.string(0),
            lambda: self.string_place(depth),
            lambda: f"{self.string(less)}+{self.string(less)}",
            lambda: f"({self.string(less)})",
            lambda: f"{self.pick(['left$', 'right$'])}({self.string(less)},{self.small(12, less)})",
            lambda: f"mid$({self.string(less)},1+({self.small(7, less)}))",
            lambda: f"mid$({self.string(less)},{self.between(1, 6)},{self.small(7, less)})",
            lambda: f"chr$(64+({self.small(15, less)}))",
            lambda: f"str$({self.number(less)})",
        )

    def condition(self, depth=1):
        side = self.pick([self.number, self.string])
        simple = side(depth) + self.pick(RELATIONS) + side(depth)
        if depth > 0 and self.between(0, 2) == 0:
            return simple + self.pick([" and ", " or ", " and not "]) + self.condition(depth - 1)
        return simple

    def print_item(self):
        spacing = f"{self.pick(['tab', 'spc'])}({self.small(15, 0)})"
        return self.one_of(self.number, self.string, lambda: spacing) + self.pick([";", ";", ",", ";;"])

    def assignment(self):
        return self.pick(["", "", "", "let "]) + self.one_of(
            lambda: f"{self.number_place()}={self.number()}",
            lambda: f"{self.string_place()}={self.string()}",
            lambda: f"{self.string_place()}=right$({self.string(1)}+{self.string(1)},40)",
        )

    def statement(self):
        return self.one_of(
            *[self.assignment] * 5,
            lambda: f"q={self.pick([0, 0.2, 0.7, 1, 1.5, 2, 2.9])}",
            lambda: "print " + self.several(self.print_item, 2, "") + self.one_of(self.number, self.string, str),
            lambda: f"read {self.number_place()},{self.string_place()}:restore",
            lambda: f"get {self.place()}",
        )

    def loop_head(self, counter):
        start = self.pick([0, 1, 1, 2, -3, 0.5, 125, 254, 510, 1022, 4095.25, 32766])
        step = self.pick(["", "", "", "1", "2", "-1", ".5", "-.25", "1.5"])
        limit = start + self.between(-1, 5) * float(step or 1)
        return f"for {counter}={start} to {limit:g}" + (f" step {step}" if step else "")

    def data(self):
        word = self.pick([self.text(), "plain text", "", " 5"])
        return f"data {self.pick(['7', '-1.5', '', '2e2', ' 1 2'])},{word}"

    def block(self, counters, length):
        """Lines in which @ stands for the number of a later line, and # for that of a subroutine."""
        lines = []
        for _ in range(length):
            if counters and self.between(0, 4) == 0:
                lines += [self.loop_head(counters[0]), *self.block(counters[1:], self.between(1, 3))]
                lines.append(self.pick(["next", f"next {counters[0]}"]))
                continue
            lines.append(
                self.one_of(
                    *[lambda: self.several(self.statement, 2, ":")] * 5,
                    lambda: f"if {self.condition()} then {self.statement()}",
                    lambda: f"if {self.condition()} {self.pick(['then', 'goto', 'then go to', 'then gosub #:goto'])} @",
                    lambda: f"on {self.small(3, 1)} {self.pick(['goto @,@', 'gosub #,#,#'])}:{self.statement()}",
                    lambda: f"gosub #:{self.statement()}",
                    lambda: self.pick(["rem a:b", self.data(), self.data() + ":print 1", ":", "read a,a$"]),
                )
            )
        return lines

    def program(self, body, first=DIM):
        """Numbered lines: declarations, the body, and two subroutines."""
        head = [first, "def fn f(a)=a*2+b:def fn g(q)=fn f(q-1)+len(a$)"]
        tail = ["end", self.statement() + ":return", f"for k=1 to 2:{self.assignment()}:return", self.data()]
        lines = head + body + tail
        gap = self.pick([1, 10, 100, 999])
        numbers = [gap * (at + 1) for at in range(len(lines))]
        numbered = []
        for at, line in enumerate(lines):
            targets = {"@": numbers[at + 1 : -3][:3], "#": numbers[-3:-1]}
            line = re.sub(r"(?<=[ ,])[@#]", lambda mark, targets=targets: str(self.pick(targets[mark[0]])), line)
            numbered.append(f"{numbers[at]} {line[:240]}")
        return numbered

    def mutated(self, line):
        number, text = line.split(" ", 1)
        parts = LEXEME.findall(text)
        at = self.between(0, len(parts) - 1)
        parts[at : at + self.between(0, 1)] = self.pick([[], [self.pick(DEBRIS)], [self.pick(DEBRIS)]])
        text = "".join(parts).strip() or ":"
        return line if uses_leftovers(text) else f"{number} {text}"

    def abbreviated(self):
        word = self.pick(WORDS)
        at = self.between(0, len(word) - 1)
        return word[:at] + word[at].upper()


def flow(writer):
    return Session("\n".join(writer.program(writer.block(COUNTERS, writer.between(3, 12)))), "run\n")


def little_memory(writer):
    """Strings in a few hundred bytes, so that garbage is collected everywhere and memory sometimes runs out."""
    body = ["for i=1 to 9", *(writer.assignment() for _ in range(writer.between(3, 9))), "next"]
    top = writer.between(520, 900)
    first = f"t=peek(45)+256*peek(46)+{top}:poke 55,t and 255:poke 56,t/256:clr:{DIM}"
    return Session("\n".join(writer.program(body, first)), "run\n")


def many_strings(writer):
    """More strings than the collector takes in one batch, made in an order of the writer's choosing."""
    count, longest = writer.pick([40, 100, 130]), writer.pick([1, 3, 60])
    place = writer.pick(["i", f"{count}-i", f"rnd(1)*{count}"])
    text = f"left$(chr$(i)+a$,rnd(1)*{longest}+{writer.between(0, 1)})"
    lines = [f'1 dim z$({count}):a$="{"abcdef" * 10}"', f"2 for j=1 to 2:for i=0 to {count}:z$({place})={text}"]
    return Session("\n".join([*lines, "3 next i,j:print fre(0)"]), "run\n")


def big_arrays(writer):
    name = writer.pick(["z", "z%", "z$"])
    bounds = [writer.pick([0, 1, 2, 7, 20, 41, 254, 255, 256, 700, 5000]) for _ in range(writer.between(1, 3))]
    lines = [f"1 dim {name}({','.join(map(str, bounds))})"]
    for number in range(2, 9):
        first, *rest = (writer.pick([bound, writer.between(0, bound + (number > 6))]) for bound in bounds)
        where = ",".join([writer.pick(["x", "(x)"]), *map(str, rest)])
        first = writer.pick([first, first + 0.5, *([-0.5, -1, 32767, 32768] if number == 8 else [])])
        lines.append(f"{number} x={first}:{name}({where})={writer.text() if '$' in name else number}:q{number}=1")
    return Session("\n".join(lines), "run\n")


def mistakes(writer):
    """Damaged lines, each run in turn."""
    lines = writer.program(writer.block(COUNTERS, 5))
    damaged = writer.random.sample(range(len(lines) - 1), 4)
    for at in damaged:
        lines[at] = writer.mutated(lines[at])
    again = "".join(f"goto{lines[at].split()[0]}\n" for at in damaged)
    return Session("\n".join(lines), "run\n" + again + writer.pick(["cont\n", "next\n", "return\n", ""]))


def questions(writer):
    lines = []
    for _ in range(3):
        places = writer.several(writer.place, 3)
        verb = writer.pick(["input ", 'input "p";', "read "])
        lines += [verb + places, "print " + places]
    lines.append("data " + writer.several(lambda: writer.pick(ANSWERS), 8))
    answers = "".join(writer.several(lambda: writer.pick(ANSWERS), 3) + "\n" for _ in range(7))
    return Session("\n".join(writer.program(lines)), "run\n" + answers)


def typing(writer):
    """Lines of keywords, abbreviations and debris, entered, replaced, deleted and listed."""

    def line():
        parts = writer.several(lambda: writer.one_of(lambda: writer.pick([*DEBRIS, "?"]), writer.abbreviated), 9, "")
        return f"{writer.pick(['1', '2', '30', ' 4 0', '256', '63999', '64000'])} {writer.pick([parts] * 5 + [''])}"

    span = writer.pick(["", "", "2", "2-", "-40", "2-256", "0", "3-1"])
    return Session("", "{clr}" + writer.several(line, 6, "\n") + f"\nlist {span}\n")


def commands(writer):
    """Statements in direct mode, some damaged, around a program that has stopped."""
    lines = writer.program([writer.loop_head("i"), writer.statement(), "stop", "next"])
    typed = [
        writer.one_of(
            writer.assignment,
            lambda: writer.mutated("0 " + writer.statement())[2:],
            lambda: writer.pick(["cont", "cont", "clr", "next", "5 rem", "list-2", "run", "end", "stop", "new"]),
        )
        for _ in range(4)
    ]
    return Session("\n".join(lines), "run\n" + "".join("{clr}" + line + "\n" for line in typed if len(line) < 78))


KINDS = [flow, flow, flow, little_memory, little_memory, mistakes, mistakes, mistakes, mistakes, mistakes]
KINDS = [*KINDS, *KINDS, questions, questions, typing, typing, commands, commands, big_arrays, many_strings]


def session(seed):
    return KINDS[seed % len(KINDS)](Writer(seed))
