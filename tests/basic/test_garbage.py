"""The garbage collector keeps the strings, packs them in their old order, and does not crawl."""

import pytest
from differential.outcome import program_of

from c64emu import C64

MEMORY_TOP = 0xA000
ORDERS = ["i", "n-i", "rnd(1)*n"]
ORIGINAL_IDLE_SECONDS = 1.32  # 300 calls of FRE with no strings


def run(c64, keys):
    began = c64.seconds
    c64.type(keys)
    c64.wait_idle(timeout=3000)
    return c64.seconds - began


def filled(count, order, text, collect="f=fre(0)"):
    """A machine that has stopped with garbage among the strings of A$(), just before collecting it."""
    c64 = C64()
    fill = f"1 f=0:n={count}:dim a$(n):for j=1 to 2:for i=0 to n:a$({order})={text}:next i,j:end"
    c64.load(program_of(f"{fill}\n2 {collect}"))
    run(c64, "run\n")
    return c64


def strings_of(c64):
    """The address and characters of each element of the only array."""
    ram = bytes(c64.ram[:MEMORY_TOP])
    start, end = memoryview(ram[47:51]).cast("H")
    found = [(ram[at + 1] + 256 * ram[at + 2], ram[at]) for at in range(start + 7, end, 3)]
    return [(address, ram[address : address + length]) for address, length in found if length]


def assert_packed(c64, before):
    address, moved = MEMORY_TOP, {}
    for old, text in sorted(before, reverse=True):
        moved[old] = address = address - len(text)
    assert strings_of(c64) == [(moved[old], text) for old, text in before]
    assert c64.ram[51] + 256 * c64.ram[52] == address


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("text", ["chr$(i and 255)", "left$(str$(i),i and 3)", 'str$(i)+"a longer string"'])
def test_strings_are_packed_in_order(order, text):
    c64 = filled(400, order, text)
    before = strings_of(c64)
    run(c64, "cont\n")
    assert len(before) > 200
    assert_packed(c64, before)


def test_collection_with_the_stack_nearly_full():
    c64 = filled(200, "rnd(1)*n", "str$(i)", collect="f=f+1:if f<22 then gosub 2\n3 f=fre(0):print 7:end")
    before = strings_of(c64)
    run(c64, "cont\n")
    assert c64.output.split()[-2:] == ["7", "READY."]
    assert_packed(c64, before)


@pytest.mark.parametrize(("order", "most"), list(zip(ORDERS, (2, 9, 4), strict=True)))
def test_emulated_seconds_for_a_thousand_strings(order, most):
    """The original takes over a minute."""
    assert run(filled(1000, order, "str$(i)"), "cont\n") < most


def test_a_collection_with_nothing_to_move_is_no_slower_than_the_originals():
    """Programs call FRE in their main loops."""
    c64 = C64()
    c64.load(program_of("10 for i=1 to 300:a=fre(0):next"))
    assert run(c64, "run\n") < ORIGINAL_IDLE_SECONDS
