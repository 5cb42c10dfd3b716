"""Write the core's functions and classes as Cython, by giving C types to what is annotated in Python."""

import ast
import dataclasses
import textwrap
from dataclasses import dataclass
from typing import Any

NUMBERS = {"int": "long long", "bool": "bint", "float": "double"}
ITEMS = {"B": "unsigned char", "h": "short", "q": "long long"}
C_TYPES = NUMBERS | {"None": "void", "bytearray": "unsigned char*", "array[int]": "long long*"}
PRELUDE = """\
cimport cython
from cpython.buffer cimport PyBUF_WRITE
from cpython.memoryview cimport PyMemoryView_FromMemory
from libc.string cimport memcpy

cdef inline void copy_bytes(unsigned char* to, size_t at, unsigned char* source, size_t start, size_t n) noexcept nogil:
    memcpy(to + at, source + start, n)

cdef inline void store_word(unsigned char* to, size_t at, long long value) noexcept nogil:
    to += at
    to[0] = value
    to[1] = value >> 8

cdef inline long long load_word(unsigned char* source, size_t at) noexcept nogil:
    source += at
    return source[0] | source[1] << 8

cdef extern from *:
    bint unlikely(bint) noexcept nogil
"""


def c_name(name: str) -> str:
    """The name in C of something that Python knows too, as a property or a wrapper."""
    return f"{name}_in_c"


def marks(node: ast.FunctionDef | ast.ClassDef) -> set[str]:
    return {ast.unparse(decorator) for decorator in node.decorator_list}


def indent(lines: list[str]) -> list[str]:
    return [textwrap.indent(line, "    ") for line in lines]


@dataclass
class Declarer:
    structs: set[str]  # the classes that are `in_registers`

    def c_type(self, annotation: ast.expr | None) -> str:
        name = ast.unparse(annotation).strip("'") if annotation else ""
        return f"{name}*" if name in self.structs else C_TYPES.get(name, name)

    def signature(self, node: ast.FunctionDef) -> str:
        return ", ".join(f"{self.c_type(argument.annotation)} {argument.arg}".strip() for argument in node.args.args)

    def body(self, node: ast.FunctionDef) -> list[str]:
        """Declarations of the locals, then the statements."""
        statements = node.body[1:] if ast.get_docstring(node) else node.body
        stored = (n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))
        types = dict.fromkeys(stored, NUMBERS["int"])
        for inner in ast.walk(node):
            if isinstance(inner, ast.AnnAssign):
                types[ast.unparse(inner.target)] = self.c_type(inner.annotation)
        for argument in node.args.args:
            types.pop(argument.arg, None)
        lines = []
        for statement in statements:
            match statement:
                case ast.Assign([ast.Name(name)], ast.Call(ast.Name(kind))) if kind in self.structs:
                    del types[name]
                    lines += [f"cdef {kind} {c_name(name)}", f"cdef {kind}* {name} = &{c_name(name)}"]
                case _:
                    lines.append(ast.unparse(ast.fix_missing_locations(DropAnnotations().visit(statement))))
        return [f"cdef {kind} {name}" for name, kind in types.items()] + (lines or ["pass"])

    def function(self, node: ast.FunctionDef) -> list[str]:
        signature, result = self.signature(node), self.c_type(node.returns)
        kind = "cdef inline" if "inline" in marks(node) else "cpdef" if "exposed" in marks(node) else "cdef"
        name = c_name(node.name) if "without_gil" in marks(node) else node.name
        lines = [f"{kind} {result} {name}({signature}) noexcept nogil:", *indent(self.body(node))]
        if "without_gil" in marks(node):
            call = f"{name}({', '.join(argument.arg for argument in node.args.args)})"
            wrapper = [f"cdef {result} result", "with nogil:", f"    result = {call}", "return result"]
            lines += [f"def {node.name}({signature}):", *indent(wrapper)]
        return lines

    def struct(self, kind: Any) -> list[str]:
        fields = [f"{NUMBERS[type(field.default).__name__]} {field.name}" for field in dataclasses.fields(kind)]
        return [f"cdef struct {kind.__name__}:", *indent(fields)]

    def extension_type(self, kind: Any, functions: list[ast.FunctionDef]) -> list[str]:
        """A final class whose fields Python can reach: numbers and parts as they are, arrays as memory views."""
        declarations, defaults, views = [], ["pass"], []
        # The large arrays go last, so that the other fields are at short offsets.
        for field in sorted(dataclasses.fields(kind), key=lambda field: field.metadata.get("length", 0)):
            if "part" in field.metadata:
                declarations.append(f"cdef readonly {field.metadata['part'].__name__} {field.name}")
                defaults.append(f"self.{field.name} = {field.metadata['part'].__name__}()")
            elif "attached" in field.metadata:
                inner, owner = c_name(field.name), f"{field.name}_owner"
                declarations += [f"cdef unsigned char* {inner}", f"cdef bytearray {owner}"]
                defaults.append(f"self.{field.name} = bytearray()")
                views += ["@property", f"def {field.name}(self):", f"    return self.{owner}"]
                views += [f"@{field.name}.setter", f"def {field.name}(self, bytearray data not None):"]
                views += indent([f"self.{owner} = data", f"self.{inner} = data"])
            elif "length" in field.metadata:
                inner, item = c_name(field.name), field.metadata["item"]
                declarations.append(f"cdef {ITEMS[item]} {inner}[{field.metadata['length']}]")
                view = f"PyMemoryView_FromMemory(<char*>self.{inner}, sizeof(self.{inner}), PyBUF_WRITE)"
                views += ["@property", f"def {field.name}(self):", f"    return {view}.cast({item!r})"]
            else:
                declarations.append(f"cdef public {NUMBERS[field.type.__name__]} {field.name}")  # type: ignore[union-attr]
                defaults.append(f"self.{field.name} = {field.default!r}")
        saved = tuple(field.name for field in dataclasses.fields(kind) if field.metadata.get("saved", True))
        methods = [line for function in functions for line in self.function(function)]
        body = [*declarations, f"saved_fields = {saved!r}", "def __cinit__(self):", *indent(defaults), *views, *methods]
        return ["@cython.final", "@cython.no_gc", f"cdef class {kind.__name__}:", *indent(body)]


class DropAnnotations(ast.NodeTransformer):
    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.stmt:
        return ast.Assign([node.target], node.value) if node.value else ast.Pass()
