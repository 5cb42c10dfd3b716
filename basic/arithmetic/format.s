; Number to text, for PRINT and STR$.
;
; The number is scaled by tens until it has nine digits before the point, and rounded to an integer. The digits of
; that are written with the point put back, or with an exponent if the point would be too far away.

.section
; Write FAC as text: a space or a minus sign, the number, and a zero byte.
; Out: A/Y the address, number_text. Clobbers FAC, ARG and X.
format_number:
        ldy #blank_code
        jsr sign_of_fac
        bpl _lead
        ldy #minus_code
_lead:  sty number_text
        lsr fac_sign
        ldx fac_exponent
        bne _not_zero
        lda #'0
        sta number_text+1
        ldy #2
        jmp end_number_text
_not_zero:
        lda #0
        sta decimal_scale
        cpx #exponent_bias+30
        bcs _scale
        jsr fraction_of_fac
        bne _scale

; A whole number below 2^29 would only gain zeros by scaling, so its digits are written as they are.
        lda #exponent_bias+37   ; pace: the original takes longer the shorter the number is
        sec
        sbc fac_exponent
        sta decimal_digit
        asl
        adc decimal_digit
        asl
        ldy #6
_pace:  tax
        `spend_by_x
        dey
        bne _pace
        beq _write

_scale: jsr scale_to_nine_digits
        jsr add_half
_write: jsr fac_to_long
        jmp write_number

.section at $BDDD
; As format_number, for machine code.
format_with_sign:
        ldy #1
; The same if Y is 1. If it is 0, the text starts a byte lower, which leaves the space or sign at $00FF.
format_at_offset:
        dey
        bne _without_sign
        jmp format_number
_without_sign:
        jsr format_number
; Move the text at number_text down by one byte. Out: A/Y number_text.
move_text_down:
        ldy #$ff
_move:  iny
        lda number_text,y
        sta number_text-1,y
        bne _move
        jmp end_number_text

.section
; Bring FAC, which is positive, between 99,999,999.9 and 999,999,999.25.
; In: decimal_scale 0. Out: decimal_scale the power of ten that would undo it.
scale_to_nine_digits:
        lda fac_exponent
        cmp #exponent_bias+1
        bcs _too_high
        `call_with multiply_packed, constant_billion
        lda #256-9
        sta decimal_scale
_too_high:
        `call_with compare_packed, constant_nine_digits_high
        cmp #1
        bne _too_low
        jsr divide_by_ten
        inc decimal_scale
        jmp _too_high
_raise: jsr times_ten
        dec decimal_scale
_too_low:
        `call_with compare_packed, constant_nine_digits_low
        cmp #1
        bne _raise
        rts

.section
; Write the integer in fac_mantissa, times ten to the power of decimal_scale, after the sign.
; Out: A/Y the address of the text.
write_number:
        ldy #1
        lda #0
        sta decimal_exponent
        lda decimal_scale
        clc
        adc #9
        cmp #10
        bcc _digits             ; from .1 to 999999999
        cmp #$ff
        bne _with_exponent
        lda #'.                 ; from .01 to .0999999999
        sta number_text+1
        lda #'0
        sta number_text+2
        ldy #3
        lda #$ff
        bne _digits
_with_exponent:
        sbc #0                  ; C is clear
        sta decimal_exponent
        lda #1
_digits:
        sta point_place
        jsr write_digits
_trim:  dey
        lda number_text,y
        cmp #'0
        beq _trim
        cmp #'.
        beq _trimmed
        iny
_trimmed:
        lda decimal_exponent
        beq end_number_text
        jsr write_exponent
; End the text at offset Y. Out: A/Y its address.
end_number_text:
        lda #0
        sta number_text,y
        lda #<number_text
        ldy #>number_text
        rts

.section
; Write the nine digits of the integer in fac_mantissa, without leading zeros, and a point after point_place of them.
; In and out: Y the offset in the text. X counts the digits. Clobbers A and the integer.
write_digits:
        ldx #0
        lda fac_mantissa
        ora fac_mantissa+1
        bne _place
        ldx #4                  ; below 65536
        lda fac_mantissa+2
        bne _place
        ldx #6                  ; below 256
_place: cpx point_place
        bne _not_point
        lda #'.
        sta number_text,y
        iny
_not_point:
        cpx #8
        bcc _count
        bne _done
        lda fac_mantissa+3      ; what remains is the units
        ora #'0
        bne _write
_count: jsr count_digit
        cmp #'0
        bne _write
        cpy #1
        beq _next
_write: sta number_text,y
        iny
_next:  inx
        bne _place
_done:  rts

.section
; Take a power of ten from the integer in fac_mantissa as often as it will go.
; In: X 0 for 100,000,000, up to 7 for 10. Out: A the digit. Keeps X and Y.
count_digit:
        lda #'0
        sta decimal_digit
        sec
_subtract:
        lda fac_mantissa+3      ; the difference waits on the stack until it is known not to be negative
        sbc _powers+24,x
        pha
        lda fac_mantissa+2
        sbc _powers+16,x
        pha
        lda fac_mantissa+1
        sbc _powers+8,x
        pha
        lda fac_mantissa
        sbc _powers,x
        bcc _counted
        sta fac_mantissa
        pla
        sta fac_mantissa+1
        pla
        sta fac_mantissa+2
        pla
        sta fac_mantissa+3
        inc decimal_digit
        bne _subtract           ; always
_counted:
        pla
        pla
        pla
        lda decimal_digit
        rts
_powers:                        ; one to a column, high bytes first
        .byte $05, $00, $00, $00, $00, $00, $00, $00
        .byte $f5, $98, $0f, $01, $00, $00, $00, $00
        .byte $e1, $96, $42, $86, $27, $03, $00, $00
        .byte $00, $80, $40, $a0, $10, $e8, $64, $0a

.section
; Write E, a sign and two digits. In: A the exponent, signed. In and out: Y the offset in the text. Clobbers A and X.
write_exponent:
        ldx #plus_code
        cmp #$80
        bcc _signed
        ldx #minus_code
        eor #$ff
        adc #0
_signed:
        pha
        lda #'E
        jsr _put
        txa
        jsr _put
        pla
        ldx #'0-1
        sec
_tens:  inx
        sbc #10
        bcs _tens
        adc #'0+10
        pha
        txa
        jsr _put
        pla
_put:   sta number_text,y
        iny
        rts
