; RND.

.section
; FAC = RND(FAC), which also becomes the seed. Clobbers ARG, A, X and Y.
; A positive argument scrambles the seed, a negative one scrambles itself, and zero reads CIA 1's timer and clock.
rnd_function:
        jsr sign_of_fac
; The same, with the argument's sign in the flags.
rnd_by_sign:
        beq rnd_from_clock
        bmi _scramble
; FAC = RND(1). Clobbers the same.
next_random:
        `call_with load_fac, rnd_seed
        `call_with multiply_packed, constant_rnd_multiplier
        `call_with add_packed, constant_rnd_addend
_scramble:
        lda fac_mantissa
        ldx fac_mantissa+3
        sta fac_mantissa+3
        stx fac_mantissa
        lda fac_mantissa+1
        ldx fac_mantissa+2
        sta fac_mantissa+2
        stx fac_mantissa+1
_to_fraction:
        lda fac_exponent
        sta fac_extra
        lda #exponent_bias
        sta fac_exponent
        `spend_x 30
        stx fac_sign
        jsr normalise
        ldx #<rnd_seed
        ldy #>rnd_seed
        jmp store_fac
; FAC = RND(0). Clobbers the same.
rnd_from_clock:
        `spend_x 140
        lda cia1_timer_a
        sta fac_mantissa
        lda cia1_timer_a+1
        sta fac_mantissa+2
        lda cia1_tod_tenths
        sta fac_mantissa+1
        lda cia1_tod_seconds
        sta fac_mantissa+3
        jmp _to_fraction
