; LOG, EXP, powers and SQR. Everything here clobbers ARG, A, X and Y.

.section
; FAC = LOG(FAC).
; The exponent is the whole part of the logarithm to base 2. For the mantissa m, the rest is an odd series in
; (m - r) / (m + r), where r is the root of 1/2.
log_function:
        jsr sign_of_fac
        cmp #1
        bne _refuse
        lda fac_exponent
        eor #exponent_bias
        pha
        lda #exponent_bias
        sta fac_exponent
        `call_with add_packed, constant_root_half
        `call_with divide_packed, constant_root_two
        `call_with subtract_packed, constant_one
        `call_with odd_polynomial, log_series
        `call_with add_packed, constant_minus_half
        pla
        jsr add_byte
        `jump_with multiply_packed, constant_ln_two
_refuse:
        jmp illegal_quantity

.section
; FAC = EXP(FAC).
; That is 2 to the power t, where t is FAC times log2(e). A series gives 2 to the power of t's fraction, and the
; whole part goes into the exponent.
exp_function:
        `call_with multiply_packed, constant_log2_e
        lda fac_exponent
        bne _not_zero
        jmp load_one
_not_zero:
        lda fac_extra
        clc
        adc #80                 ; the original adds this much to the extra bits, where rounding would add 128
        pha                     ; t's extra bits
        bcc _nudged
        jsr increment_mantissa
_nudged:
        lda #0
        sta fac_extra
        jsr store_factor
        cmp #exponent_bias+8
        bcs _out_of_range
        jsr fac_to_signed_word
        cpy #127
        beq _out_of_range
        cpy #256-128
        beq _out_of_range
        sty series_terms
        jsr signed_word_to_fac
        jsr fac_to_arg
        `call_with load_fac, series_factor
        pla
        sta fac_extra
        lda series_terms
        pha                     ; t's whole part
        jsr subtract
        jsr negate
        `call_with polynomial, exp_series
        pla
        tax
        clc
        adc fac_exponent
        sta fac_exponent
        txa
        bmi _done
        bcs _overflow
_done:  rts
_out_of_range:
        pla
        bit fac_sign
        bpl _overflow
        jmp clear_fac
_overflow:
        jmp overflow_error

.section
; FAC = SQR(FAC).
sqr_function:
        jsr fac_to_arg
        lda #<constant_half
        ldy #>constant_half
; FAC = ARG to the power of the number at A/Y.
power_packed:
        jsr load_fac
; FAC = ARG to the power FAC, as EXP(FAC * LOG(ARG)). A negative ARG needs a whole power.
power:
        lda fac_exponent
        beq _one
        lda arg_exponent
        beq _zero
        `store_fac_at held_operand
        tax
        lda #0
        bit arg_sign
        bpl _raise
        cpx #exponent_bias+32
        bcs _raise              ; too large to be odd
        jsr fraction_of_fac
        bne _refuse
        jsr fac_to_long
        lda fac_mantissa+3
_raise: pha                     ; odd if the result is negative
        jsr arg_to_fac
        lsr fac_sign
        jsr log_function
        `call_with multiply_packed, held_operand
        jsr exp_function
        pla
        lsr
        bcc _done
        jmp negate
_done:  rts
_one:   jmp load_one
_zero:  jmp clear_fac
_refuse:
        jmp illegal_quantity
