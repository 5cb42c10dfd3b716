; Integers to floating point. Everything here clobbers A, X and Y.

.section
; FAC = the signed byte in A.
signed_byte_to_fac:
        tay
        and #$80
        beq signed_word_to_fac
        lda #$ff

; FAC = the signed integer with its high byte in A and its low byte in Y.
signed_word_to_fac:
        tax
        bpl unsigned_word_to_fac
        `spend_x 65
        dex
        stx fac_sign
        dey                     ; -n is n-1 with every bit turned over
        cpy #$ff
        bne _invert
        sbc #1
_invert:
        tax
        tya
        eor #$ff
        tay
        txa
        eor #$ff
        ldx #0
        beq _magnitude

; FAC = the unsigned integer with its high byte in A and its low byte in Y.
unsigned_word_to_fac:
        ldx #0
        stx fac_sign
_magnitude:
        stx fac_mantissa+2
        stx fac_mantissa+3
        stx fac_extra
        tax
        bne _word
        sta fac_mantissa+1
        cpy #16
        bcs _byte
        lda small_mantissas,y
        sta fac_mantissa
        lda small_exponents,y
        sta fac_exponent
        ldx small_pace,y
        `spend_by_x
        rts

_byte:  ldx #exponent_bias+8
        tya
        bmi _placed
_shift_byte:
        dex
        asl
        bpl _shift_byte
        bmi _placed

_word:  sty fac_mantissa+1
        ldx #exponent_bias+16
        tay
        bmi _placed
_shift_word:
        dex
        asl fac_mantissa+1
        rol
        bpl _shift_word
_placed:
        sta fac_mantissa
        stx fac_exponent
        ldy word_pace-[exponent_bias+5],x
        `spend_by_y
        rts

.section
; The high byte of the mantissa of each number from 0 to 15.
small_mantissas:
        .byte $00, $80, $80, $c0, $80, $a0, $c0, $e0, $80, $90, $a0, $b0, $c0, $d0, $e0, $f0

.section
; Their exponents.
small_exponents:
        .byte 0, 129, 130, 130, 131, 131, 131, 131, 132, 132, 132, 132, 132, 132, 132, 132

.section
; Pace: delay counts for the numbers 0 to 15.
small_pace:
        .byte 31, 52, 46, 46, 40, 40, 40, 40, 34, 34, 34, 34, 34, 34, 34, 34

.section
; Pace: delay counts for numbers of 5 to 16 bits.
word_pace:
        .byte 25, 20, 16, 11
        `falling_pace 150, 18

.section
; FAC = the unsigned integer of four bytes in fac_mantissa.
unsigned_long_to_fac:
        ldx #exponent_bias+32
        sec
        bcs _scale

; FAC = the signed word at fac_mantissa, high byte first, with the exponent in X.
scale_signed_word:
        lda #$7f
        cmp fac_mantissa
; The same, but as a negative number if C is clear and a positive one if it is set.
scale_word:
        lda #0
        sta fac_mantissa+2
        sta fac_mantissa+3
_scale: lda #0
        sta fac_extra
        stx fac_exponent
        sbc #0
        sta fac_sign
        bpl _positive
        sec
        jsr complement_mantissa
_positive:
        jmp normalise
