; Counted delays. They keep the serial bus's timing, and they make a routine that needs fewer instructions than the
; original's take as long as that one does. The emulator skips such a loop in one step.

; Spend five cycles for each count in X, or 256 counts for 0. Leaves X = 0, with Z set; keeps A, Y and C.
.macro spend_by_x
_wait:
    dex
    bne _wait
.macend

; The same with Y. Keeps A, X and C.
.macro spend_by_y
_wait:
    dey
    bne _wait
.macend

; Spend about _1 cycles, from 6 to 1,276, as spend_by_x does.
.macro spend_x
    ldx #[_1+1]/5
    `spend_by_x
.macend

; The same with Y.
.macro spend_y
    ldy #[_1+1]/5
    `spend_by_y
.macend
