from keypress import press

from c64emu import Disk

CHIPS = "{f1}sid\nsound, 3 voices\n{f1}cia\ntime: of day\n{f1}vic\n\n"


def cards(c64):
    return [" ".join(row.split()) for row in c64.screen.text.lower().splitlines()[3:19] if row]


def test_cards_are_kept_in_order_and_outlast_the_machine(run):
    first = run("cards")
    assert "no cards yet" in press(first, "")
    press(first, CHIPS)
    second = run("cards", disk=first.disk.copy())
    press(second, "")
    assert cards(second) == ["cia time: of day", "sid sound, 3 voices", "vic"]


def test_find_edit_and_remove(run):
    c64 = run("cards")
    press(c64, CHIPS + "{f3}voices\n{f5}{del}{del}{del}6581\n!\n")
    assert cards(c64) == ["6581 sound, 3 voices!", "cia time: of day", "vic"]
    press(c64, "{del}n{down}{del}y")
    assert cards(c64) == ["6581 sound, 3 voices!", "vic"]
    assert "cards saved: 0" in press(c64, "{del}y{del}y")


def test_a_full_index_turns_pages_and_takes_no_more(run):
    disk = Disk()
    disk.put(b"CARD INDEX\r" + b"".join(b"%03d\r" % number for number in range(100)), "cards", "seq")
    c64 = run("cards", disk=disk)
    assert "the index is full" in press(c64, "{7 rght}{f1}")
    assert cards(c64) == ["096", "097", "098", "099"]


def test_a_full_disk_keeps_the_last_save(run, fill):
    c64 = run("cards")
    press(c64, CHIPS)
    saved = fill(c64.disk).get("cards")
    assert "not saved: disk full" in press(c64, "{f1}pla\n\n")
    assert c64.disk.get("cards") == saved


def test_a_protected_disk_is_reported(run):
    assert "not saved: write protect on" in press(run("cards", write_protect=True), "{f1}pla\n\n")


def test_another_file_of_that_name_is_left_alone(run):
    disk = Disk()
    disk.put(b"ACE OF SPADES\r", "cards", "seq")
    c64 = run("cards", disk=disk)
    assert "not saved" in press(c64, "{f1}pla\n\n")
    assert c64.disk.get("cards") == b"ACE OF SPADES\r"
