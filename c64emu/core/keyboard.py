"""The key matrix and the joysticks, on CIA 1's ports. Left out: the ghost keys that three closed switches can make."""

from dataclasses import dataclass

from c64emu.core.native import byte_array

# A change waits for a pause in the guest's reads, or else for so long, so that no scan sees a key without its SHIFT.
SCAN_PAUSE = 500
LONGEST_SCAN = 4000
CTRL_LINE = 7
CTRL_BIT = 4


@dataclass
class Keyboard:
    # For each line of port A, the lines of port B that are joined to it.
    held_down: bytearray = byte_array(8)
    typed: bytearray = byte_array(8, saved=False)  # by the one key that is being typed
    closed: bytearray = byte_array(8)  # both, as the guest sees them
    closed_at: int = 0
    read_at: int = 0
    scanning: bool = False  # the last read was an interrupt handler's
    joystick_1: int = 0  # the lines that each pulls low
    joystick_2: int = 0

    def before_read(self, now: int, in_handler: bool) -> None:
        if now - self.read_at > SCAN_PAUSE or now - self.closed_at > LONGEST_SCAN or in_handler != self.scanning:
            for line in range(8):
                self.closed[line] = self.held_down[line] | self.typed[line]
            # A scroll that finds CTRL down throws away the keys in the buffer, so only the scan sees a typed CTRL.
            if not in_handler:
                self.closed[CTRL_LINE] &= self.held_down[CTRL_LINE] | ~CTRL_BIT
            self.closed_at = now
        self.read_at = now
        self.scanning = in_handler

    def pins_a(self, port_a: int, port_b: int) -> int:
        low_b = ~port_b | self.joystick_1
        for line in range(8):
            if self.closed[line] & low_b:
                port_a &= ~(1 << line)
        return port_a & ~self.joystick_2

    def pins_b(self, port_a: int, port_b: int) -> int:
        low_a = ~port_a | self.joystick_2
        for line in range(8):
            if low_a >> line & 1:
                port_b &= ~self.closed[line]
        return port_b & ~self.joystick_1
