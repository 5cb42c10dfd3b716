; Macros of the arithmetic.
;
; Programs time themselves with loops, so each routine takes about as long as the original's does for the same
; operands. Where ours is done sooner, it spends the rest in a counted delay, which costs the host next to
; nothing.

; Eight counts for a delay, in a table: _1 cycles, then _2 fewer each time.
.macro falling_pace
        .byte [_1 / 5], [[_1 - _2] / 5], [[_1 - [2 * _2]] / 5], [[_1 - [3 * _2]] / 5]
        .byte [[_1 - [4 * _2]] / 5], [[_1 - [5 * _2]] / 5], [[_1 - [6 * _2]] / 5], [[_1 - [7 * _2]] / 5]
.macend

; Round FAC and store it at _1.
.macro store_fac_at
        ldx #<_1
        ldy #>_1
        jsr store_fac
.macend

; Copy the four bytes at _1 to _2, ending with the high byte in A.
.macro copy_mantissa
        lda _1+3
        sta _2+3
        lda _1+2
        sta _2+2
        lda _1+1
        sta _2+1
        lda _1
        sta _2
.macend

; Add the low three bytes of the mantissa at _2 to those at _1, with the carry in and out.
.macro add_low_bytes
        lda _1+3
        adc _2+3
        sta _1+3
        lda _1+2
        adc _2+2
        sta _1+2
        lda _1+1
        adc _2+1
        sta _1+1
.macend

; Put the low three bytes of the mantissa at _1, less those at _2, at _3, with the borrow in and out.
.macro subtract_low_bytes
        lda _1+3
        sbc _2+3
        sta _3+3
        lda _1+2
        sbc _2+2
        sta _3+2
        lda _1+1
        sbc _2+1
        sta _3+1
.macend

; Rotate FAC's 40 bits right, with C coming in at the top and the high byte held in A.
.macro rotate_fac_right
        ror
        ror fac_mantissa+1
        ror fac_mantissa+2
        ror fac_mantissa+3
        ror fac_extra
.macend

; Add FAC's extra bits to its mantissa, to the nearest, but leave them in place. Keeps A, X and Y.
.macro round_mantissa
        bit fac_extra
        bpl _rounded
        jsr increment_mantissa
_rounded:
.macend
