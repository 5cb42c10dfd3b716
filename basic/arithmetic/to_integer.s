; Floating point to integers, always towards minus infinity. Everything here clobbers A, X and Y unless it says not.

.section
; By the exponent's low three bits: the bits below the point, in the byte of the mantissa that holds the units.
fraction_masks:
        .byte $00, $7f, $3f, $1f, $0f, $07, $03, $01

.section
; Has FAC a fraction?
; In: X its exponent, at most 160. Out: A zero if not, with flags. Keeps X.
fraction_of_fac:
        txa
        cpx #exponent_bias+1
        bcc _all
        and #7
        tay
        lda fraction_masks,y
        cpx #exponent_bias+9
        bcs _past_first
        and fac_mantissa
        ora fac_mantissa+1
_third: ora fac_mantissa+2
_fourth:
        ora fac_mantissa+3
_extra: ora fac_extra
        rts
_past_first:
        cpx #exponent_bias+17
        bcs _past_second
        and fac_mantissa+1
        bcc _third
_past_second:
        cpx #exponent_bias+25
        bcs _past_third
        and fac_mantissa+2
        bcc _fourth
_past_third:
        and fac_mantissa+3
        bcs _extra
_all:   txa
        rts

.section
; FAC = INT(FAC). Clobbers ARG if FAC is negative.
int_function:
        ldx fac_exponent
        cpx #exponent_bias+32
        bcs _done
        bit fac_sign
        bpl _truncate
        jsr fraction_of_fac
        beq _negative_whole
        jsr _truncate
        `jump_with add_packed, constant_minus_one
_negative_whole:
        `spend_y 170

_truncate:
        cpx #exponent_bias+1
        bcc _zero
        txa
        and #7
        tay
        lda fraction_masks,y
        eor #$ff
        cpx #exponent_bias+9
        bcs _past_first
        and fac_mantissa
        sta fac_mantissa
        lda #0
        sta fac_mantissa+1
        sta fac_mantissa+2
        sta fac_mantissa+3
_extra: sta fac_extra
        ldx int_pace,y
        `spend_by_x
_done:  rts
_past_first:
        pha
        txa
        sbc #exponent_bias+1
        lsr
        lsr
        lsr
        tax                     ; the byte that holds the units
        pla
        and fac_mantissa,x
_byte:  sta fac_mantissa,x
        lda #0
        inx
        cpx #4
        bne _byte
        beq _extra
_zero:  txa
        beq _clear
        `spend_x 240
_clear: `spend_x 170
        jmp clear_fac

.section
; Pace: delay counts by the exponent's low three bits.
int_pace:
        .byte 55
        `falling_pace 825, 76

.section at $BC9B
; FAC to a signed integer of four bytes, in fac_mantissa. FAC must be below 2^31 in magnitude.
fac_to_long:
        ldx fac_exponent
        beq _zero
        jsr fraction_of_fac
        sta fraction_bits
        lda #exponent_bias+32
        sec
        sbc fac_exponent
        bcc _shifted
        tay
        ldx #fac_mantissa
        jsr shift_mantissa_right
_shifted:
        bit fac_sign
        bpl _done
        lda #0
        cmp fraction_bits       ; a fraction makes it one lower
; Negate the integer in fac_mantissa, and take one more off if C is clear.
complement_mantissa:
        ldx #3
_byte:  lda #0
        sbc fac_mantissa,x
        sta fac_mantissa,x
        dex
        bpl _byte
_done:  rts
_zero:  jmp clear_fac

.section
; FAC to an address, or ILLEGAL QUANTITY.
; Out: A high and Y low, also in wanted_address, and in fac_mantissa+2 high byte first.
fac_to_address:
        ldx fac_exponent
        beq _in_range
        cpx #exponent_bias+17
        bcs _refuse
        bit fac_sign
        bmi _refuse
_in_range:
        jsr magnitude_to_word
        sty wanted_address
        sta wanted_address+1
        rts
_refuse:
        jmp illegal_quantity

.section at $B1B0
; FAC to the value that an integer variable takes, or ILLEGAL QUANTITY. The original rounds first, but leaves the
; extra bits behind, shifted, so a negative number that rounds to a whole one may still go one lower.
; Out: A high and Y low, also in fac_mantissa+2, high byte first.
fac_to_stored_integer:
        asl fac_extra
        bcc fac_to_signed_word
        ldx fac_exponent
        jsr increment_mantissa
        cpx fac_exponent
        beq fac_to_signed_word
        lsr fac_extra

; FAC to a signed integer of two bytes, or ILLEGAL QUANTITY. Out: the same.
fac_to_signed_word:
        ldx fac_exponent
        cpx #exponent_bias+16
        bcs _large
        bit fac_sign
        bmi _negative
_zero:  jmp magnitude_to_word
_large: `call_with compare_packed, constant_lowest_integer
        bne _refuse
        ldx fac_exponent
_negative:                      ; the floor is the whole part of a hair less than the magnitude, with every bit inverted
        txa
        beq _zero
        lda fac_mantissa+2
        ora fac_mantissa+3
        ora fac_extra
        bne _invert
        lda fac_mantissa+1
        bne _lower
        dec fac_mantissa
_lower: dec fac_mantissa+1
_invert:
        jsr magnitude_to_word
        `spend_x 60
        tya
        eor #$ff
        sta fac_mantissa+3
        tay
        lda fac_mantissa+2
        eor #$ff
        sta fac_mantissa+2
        rts
_refuse:
        jmp illegal_quantity

.section
; The whole part of FAC's magnitude, which must be below 65536.
; In: X FAC's exponent. Out: A high and Y low, also in fac_mantissa+2, high byte first.
magnitude_to_word:
        cpx #exponent_bias+1
        bcc _zero
        ldy magnitude_pace-[exponent_bias+1],x
        `spend_by_y
        lda fac_mantissa
        cpx #exponent_bias+8
        beq _byte
        bcs _word
        cpx #exponent_bias+2
        bcc _by_7
        beq _by_6
        cpx #exponent_bias+4
        bcc _by_5
        beq _by_4
        cpx #exponent_bias+6
        bcc _by_3
        beq _by_2
        bne _by_1
_by_7:  lsr
_by_6:  lsr
_by_5:  lsr
_by_4:  lsr
_by_3:  lsr
_by_2:  lsr
_by_1:  lsr
_byte:  tay
        lda #0
_store: sty fac_mantissa+3
        sta fac_mantissa+2
        rts

_shift: lsr
        ror fac_mantissa+1
        inx
_word:  cpx #exponent_bias+16
        bne _shift
        ldy fac_mantissa+1
        jmp _store

_zero:  txa
        beq _byte
        `spend_x 250
        txa
        beq _byte

.section
; Pace: delay counts for numbers of 1 to 16 bits.
magnitude_pace:
        `falling_pace 470, 45
        `falling_pace 340, 32
