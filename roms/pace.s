; Counted delays. They keep the serial bus's timing, and they make a routine that needs fewer instructions than the
; original's take as long as that one does. The emulator skips such a loop in one step.

; Spend about _1 cycles, from 6 to 1,276, in steps of five. Leaves X = 0; keeps A, Y and C.
.macro spend_x
    ldx #[_1+1]/5
_wait:
    dex
    bne _wait
.macend

; The same with Y. Keeps A, X and C.
.macro spend_y
    ldy #[_1+1]/5
_wait:
    dey
    bne _wait
.macend
