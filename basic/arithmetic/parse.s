; Text to number, for literals, VAL, READ and INPUT.
;
; The form is a sign, digits with at most one point, then E, a sign and digits. Any part may be missing, spaces are
; skipped, and the first character that does not fit ends the number.

.section at $BCF3
; FAC = the number in the text.
; In: A its first character, with chrget's flags. Out: the text pointer on the first character that was not used.
; Clobbers ARG, A, X and Y.
parse_number:
        bcc _digits
        cmp #minus_code
        beq _minus
        cmp #plus_code
        bne _no_digits
_after_sign:
        jsr chrget
        bcc _digits
_no_digits:
        `spend_x 80
        jsr clear_fac
        jmp parse_remainder
_minus: jsr _after_sign
        jmp negate

; A literal is read afresh each time its statement runs, and most are small whole numbers. So the leading digits are
; gathered as an integer, for as long as two bytes are sure to hold it.
_digits:
        and #$0f
        sta fac_mantissa+1
        `spend_x 415
        stx fac_mantissa
_next:  jsr chrget
        bcc _digit
        cmp #'.
        beq _more
        cmp #'E
        beq _more
_convert:
        lda fac_mantissa
        ldy fac_mantissa+1
        jmp unsigned_word_to_fac
_more:  jsr _convert
        jmp parse_remainder

_digit: and #$0f
        sta decimal_digit
        ldx fac_mantissa
        cpx #25
        bcs _more
        lda fac_mantissa+1      ; times four, plus itself, times two
        asl
        rol fac_mantissa
        asl
        rol fac_mantissa
        adc fac_mantissa+1
        sta fac_mantissa+1
        txa
        adc fac_mantissa
        asl fac_mantissa+1
        rol
        sta fac_mantissa
        ldx decimal_digit
        txa
        adc fac_mantissa+1
        sta fac_mantissa+1
        bcc _pace
        inc fac_mantissa
_pace:  lda digit_pace,x
        tax
        `spend_by_x
        beq _next

.section
; Pace: delay counts for each digit after the first.
digit_pace:
        .byte 166, 228, 218, 218, 210, 210, 210, 210, 194, 194

.section
; Carry on with a number in floating point. In: FAC the value of the digits before the text pointer.
; Out: as parse_number.
parse_remainder:
        lda #0
        sta decimal_scale
        sta point_seen
        jsr chrgot
        bcs _not_digit
_digit: and #$0f
        pha
        jsr times_ten
        pla
        jsr add_byte
        bit point_seen
        bpl _next
        dec decimal_scale
_next:  jsr chrget
        bcc _digit
_not_digit:
        cmp #'.
        bne _not_point
        bit point_seen
        bmi _scale
        dec point_seen
        bmi _next
_not_point:
        cmp #'E
        bne _scale
        jsr parse_exponent
        clc
        adc decimal_scale
        sta decimal_scale
_scale: lda decimal_scale
        beq _done
        bmi _down
_up:    jsr times_ten
        dec decimal_scale
        bne _up
_done:  rts
_down:  jsr divide_by_ten
        inc decimal_scale
        bne _down
        rts

.section
; Read what follows an E. A third digit is an overflow, or makes a negative exponent -100.
; In: the text pointer on the E. Out: A the exponent, signed.
parse_exponent:
        lda #0
        sta decimal_exponent
        sta exponent_minus
        jsr chrget
        bcc _digit
        cmp #plus_code
        beq _next
        cmp #token_plus
        beq _next
        cmp #minus_code
        beq _minus
        cmp #token_minus
        bne _end
_minus: dec exponent_minus
        bmi _next
_digit: and #$0f
        sta decimal_digit
        lda decimal_exponent
        cmp #10
        bcs _too_long
        asl
        asl
        adc decimal_exponent
        asl
        adc decimal_digit
_keep:  sta decimal_exponent
_next:  jsr chrget
        bcc _digit
_end:   lda decimal_exponent
        eor exponent_minus      ; $FF negates
        sec
        sbc exponent_minus
        rts
_too_long:
        lda #100
        bit exponent_minus
        bmi _keep
        jmp overflow_error
