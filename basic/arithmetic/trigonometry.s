; SIN, COS, TAN and ATN. Everything here clobbers ARG, A, X and Y.

.section
; FAC = COS(FAC).
cos_function:
        `call_with add_packed, constant_half_pi
; FAC = SIN(FAC).
; The angle is measured in turns, and folded into the quarter turns either side of zero, where the series holds.
; Out: left_half; series_factor the folded angle.
sin_function:
        jsr fac_to_arg
        `call_with divide_arg_by_packed, constant_two_pi
        jsr store_factor
        jsr int_function
        `call_with subtract_packed, series_factor
        jsr quarter_less_fac
        lsr left_half
        bit fac_sign
        bmi _past_quarter
        jsr quarter_less_magnitude
        jmp sine_of_turns
_past_quarter:
        jsr add_half
        lda fac_sign
        eor #$80
        sta left_half
        jsr quarter_less_magnitude
        jsr negate
; FAC = the sine of FAC, which is between -1/4 and 1/4 of a turn.
sine_of_turns:
        `jump_with odd_polynomial, sin_series

.section
; FAC = 1/4 - ABS(FAC).
quarter_less_magnitude:
        lsr fac_sign
; FAC = 1/4 - FAC.
quarter_less_fac:
        `jump_with subtract_packed, constant_quarter

.section at $E2B4
; FAC = TAN(FAC): the sine, over the sine of what the folded angle lacks of a quarter turn.
tan_function:
        jsr sin_function
        `store_fac_at held_operand
        `call_with load_fac, series_factor
        jsr quarter_less_magnitude
        bit left_half
        bpl _cosine
        jsr negate
_cosine:
        jsr sine_of_turns
        `jump_with divide_packed, held_operand

.section at $E30E
; FAC = ATN(FAC). The series holds below 1; beyond that, the angle is a right angle less that of the reciprocal.
atn_function:
        bit fac_sign
        bpl _positive
        lsr fac_sign
        jsr _positive
        jmp negate
_positive:
        lda fac_exponent
        cmp #exponent_bias+1
        bcc _series
        `call_with divide_packed, constant_one
        jsr _series
        `jump_with subtract_packed, constant_half_pi
_series:
        `jump_with odd_polynomial, atn_series
