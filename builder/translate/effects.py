"""Which registers an operation reads and writes, found by reading its source."""

import ast
import inspect
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple


class Effects(NamedTuple):
    reads: frozenset[str]
    writes: frozenset[str]
    ends_run: bool  # it may lower `bus.limit`


@cache
def effects_of(operation: Callable[..., Any]) -> Effects:
    reads, writes, ends_run = set(), set(), False
    for node in ast.walk(ast.parse(inspect.getsource(operation))):
        match node:
            case ast.Attribute(ast.Name("r"), name, ast.Store()):
                writes.add(name)
            case ast.Attribute(ast.Name("r"), name) | ast.AugAssign(ast.Attribute(ast.Name("r"), name)):
                reads.add(name)
            case ast.Attribute(ast.Name("bus"), name) if name != "memory":
                ends_run = True
            case ast.Call(ast.Name(name)) if name in operation.__globals__:
                called = effects_of(operation.__globals__[name])
                reads |= called.reads
                writes |= called.writes
                ends_run |= called.ends_run
    return Effects(frozenset(reads), frozenset(writes), ends_run)
