"""The 6510's registers."""

from dataclasses import dataclass

from c64emu.core.native import in_registers, inline, unsaved


@in_registers
@dataclass
class Registers:
    pc: int = 0
    a: int = 0
    x: int = 0
    y: int = 0
    s: int = 0
    nz: int = 1  # the last result: Z is set if its low byte is zero, and N if bit 7 or bit 8 is set
    c: int = 0  # this and the flags below are 0 or 1
    v: int = 0
    d: int = 0
    i: int = 1
    cycles: int = 0  # those that the CPU has had; `Clock` adds the ones that the VIC stole
    crossed: int = unsaved(0)  # 1 if the last indexed address is in another page than its base


@inline
def negative(r: Registers) -> bool:
    return r.nz & 0x180 != 0


@inline
def zero(r: Registers) -> bool:
    return r.nz & 0xFF == 0


@inline
def status(r: Registers) -> int:
    """P as an interrupt pushes it."""
    return negative(r) << 7 | r.v << 6 | 0x20 | r.d << 3 | r.i << 2 | zero(r) << 1 | r.c


@inline
def set_status(r: Registers, p: int) -> None:
    r.nz = (p & 0x80) << 1 | ~p & 2
    r.v = p >> 6 & 1
    r.d = p >> 3 & 1
    r.i = p >> 2 & 1
    r.c = p & 1
