; The arithmetic, as compilers' run-time libraries enter it.

.section
; Put character A at offset Y from number_text-1, and end the text after it. Out: A/Y = number_text.
end_text_with:
        sta number_text-1,y
        jmp end_number_text

.section
; FAC = the integer in its mantissa, which is signed if A is negative. Leaves the low byte in held_word.
long_to_fac:
        ldx fac_mantissa+3
        stx held_word
        ldx #exponent_bias+32
        stx fac_exponent
        eor #$80
        asl
; Normalise FAC, whose mantissa is a negative number if C is clear.
normalise_signed:
        bcs _positive
        jsr negate_both
_positive:
        jmp call_normalise
; Make the integer in FAC's mantissa a number with exponent X, and with A for its sign and its extra bits.
; C is clear if the integer is negative.
scale_long:
        stx fac_exponent
        sta fac_extra
        sta fac_sign
        jmp normalise_signed

.section
; Turn FAC's sign over, and negate its 40 bits.
negate_both:
        lda fac_sign
        eor #$ff
        sta fac_sign
; Negate FAC's 40 bits. Keeps X and Y.
negate_mantissa:
        txa
        pha
        lda #0
        sec
        sbc fac_extra
        sta fac_extra
        jsr complement_mantissa
        pla
        tax
        rts

.section
; Round FAC and store it in series_variable, where programs keep a number too.
store_variable:
        ldx #series_variable
        ldy #0
        jmp store_fac

.section
; Load FAC from the address in packed_pointer.
load_fac_from_pointer:
        lda packed_pointer
        ldy packed_pointer+1
        jmp load_fac
