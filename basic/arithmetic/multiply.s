; Multiplication, by shifting and adding.
;
; Most products in real programs have a factor with no more than eight significant bits, such as a small whole
; number. That factor is then used as the multiplier, which takes one short pass in place of five long ones.

.section
; FAC = the number at A/Y * FAC. Clobbers ARG, A, X and Y, as everything in this file does.
multiply_packed:
        jsr load_arg
; FAC = ARG * FAC.
multiply:
        lda fac_exponent
        beq _done
        lda arg_exponent
        beq _zero
        clc
        adc fac_exponent
        bcs _large
        bpl _zero
_in_range:
        eor #exponent_bias
        beq _zero
        sta fac_exponent
        lda fac_sign
        eor arg_sign
        sta fac_sign
        lda fac_mantissa+1
        ora fac_mantissa+2
        ora fac_mantissa+3
        ora fac_extra
        bne _long
        jmp multiply_short_fac
_long:  jmp multiply_long_fac
_large: bpl _in_range
        jmp overflow_error
_zero:  jmp clear_fac
_done:  rts

.section
; Multiply the mantissas, where FAC's is one byte.
multiply_short_fac:
        `spend_x 760
        ldy fac_mantissa
        lda arg_mantissa+1
        ora arg_mantissa+2
        ora arg_mantissa+3
        beq _both_short
        stx arg_extra
        jsr take_arg_mantissa
        jmp multiply_by_byte

_both_short:
        `spend_x 125
        lda arg_mantissa
        cpy #$80
        beq _halve
        tya
_skip:  lsr                     ; down to the lowest set bit, for which the product starts as ARG
        bcc _skip
        sta multiplier_bits
        lda arg_mantissa
        clc
_shift: ror
        ror fac_mantissa+1
        lsr multiplier_bits
        bcc _shift
        clc
        adc arg_mantissa
        ldx multiplier_bits
        bne _shift
        bcc _halve
        ror
        ror fac_mantissa+1
        sta fac_mantissa
        rts
_halve: sta fac_mantissa
        jmp halve_fac

.section
; Multiply the mantissas, where FAC's is longer than a byte. If ARG's is one byte the two change places, unless
; that would miss the fault in multiply_in_full.
multiply_long_fac:
        lda arg_mantissa+1
        ora arg_mantissa+2
        ora arg_mantissa+3
        bne _in_full
        lda fac_mantissa+2
        bne _four_bytes
        lda fac_mantissa+3
        ora fac_extra
        beq _exchange
_in_full:
        jmp multiply_in_full
_four_bytes:
        `spend_x 850
_exchange:
        `spend_x 1090
        ldy arg_mantissa
        lda fac_extra
        sta arg_extra
        jsr give_arg_mantissa
        jmp multiply_by_byte

.section
; Multiply 40 bits by a mantissa of one byte.
; In: the 40 bits in both FAC and ARG, with arg_extra; Y the byte.
multiply_by_byte:
        tya
        cmp #$80
        beq _halve
_skip:  lsr                     ; down to the lowest set bit, for which the product starts as it stands
        bcc _skip
        sta multiplier_bits
        lda fac_mantissa
        clc
_shift: `rotate_fac_right
        lsr multiplier_bits
        bcc _shift
        tay
        clc
        lda fac_extra
        adc arg_extra
        sta fac_extra
        `add_low_bytes fac_mantissa, arg_mantissa
        tya
        adc arg_mantissa
        ldx multiplier_bits
        bne _shift
        bcc _no_carry
; Rotate C into the top of FAC, whose high byte is in A.
rotate_carry_in:
        `rotate_fac_right
        sta fac_mantissa
        rts
_no_carry:
        sta fac_mantissa
_halve: lsr fac_extra           ; the product is a bit short of 40, and normalising brings in a 0
        asl fac_extra
; Lower FAC's exponent by one.
halve_fac:
        dec fac_exponent
        beq _zero
        rts
_zero:  jmp clear_fac

.section
; Multiply ARG's mantissa by FAC's 40 bits, a byte at a time from the lowest. The product's high byte is in A, and
; X is the place of the multiplier's byte. The translator knows the inner loop by its instructions, and works it out
; in one step (builder/translate/multiplication.py).
multiply_in_full:
        `spend_x 300
        txa
        sta partial_result+1
        sta partial_result+2
        sta partial_result+3
        ldx #4
        ldy fac_extra
        bne _byte
_skip:  dex
        ldy fac_mantissa,x
        beq _skip
_byte:  sty multiplier_bits
        sec                     ; a marker, which comes out after the byte's eight bits
        ror multiplier_bits
        bcc _shift
_add:   tay
        clc
        `add_low_bytes partial_result, arg_mantissa
        tya
        adc arg_mantissa
_shift: ror
        ror partial_result+1
        ror partial_result+2
        ror partial_result+3
        ror fac_extra
        lsr multiplier_bits
        bcc _shift
        bne _add
_next:  dex
        bmi _done
        ldy fac_mantissa,x
        bne _byte
        jsr pass_zero_byte
        jmp _next
_done:  jmp take_partial_result

.section
; The step of multiply_in_full for a zero byte: shift the product right by eight bits.
; The original's fault is to shift by nine if the byte before was zero too. Keeps X.
pass_zero_byte:
        ldy partial_result+2
        sty partial_result+3
        ldy partial_result+1
        sty partial_result+2
        sta partial_result+1
        lda #0
        cpx #3
        beq _done               ; the byte before was the extra bits, and the first that was not zero
        ldy fac_mantissa+1,x
        bne _done
        lsr partial_result+1
        ror partial_result+2
        ror partial_result+3
_done:  rts

.section
; Make a product or quotient FAC's mantissa, and normalise. In: A its high byte.
take_partial_result:
        ldx partial_result+1
        stx fac_mantissa+1
        ldx partial_result+2
        stx fac_mantissa+2
        ldx partial_result+3
        stx fac_mantissa+3
        tax
        jmp normalise_with_top

.section at $BAE2
; FAC = exactly ten times FAC rounded: eight times plus twice.
times_ten:
        jsr fac_to_arg
        beq _done
        clc
        adc #3
        bcs _overflow
        sta fac_exponent
        inc arg_exponent
        jmp add
_overflow:
        jmp overflow_error
_done:  rts
