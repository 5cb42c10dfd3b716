; Addition and subtraction.
;
; The operand with the smaller exponent is shifted right until the points line up, and what falls below 40 bits is
; forgotten. The mantissas are then added or subtracted, as the signs require.

; Shift the mantissa at _1 right by table, if it has a single bit, as the 1 of a counter has. Branch to _2 instead if it
; has more, or must go 16 places or further.
; In: A not zero if its high byte or its extra bits hold a second bit; Y the distance. Out: X 0. Keeps Y.
.macro place_single_bit
        ora _1+1
        ora _1+2
        ora _1+3
        bne _2
        cpy #16
        bcs _2
        lda single_bits+8,y
        sta _1
        lda single_bits,y
        sta _1+1
        ldx single_bit_pace-1,y
        `spend_by_x
.macend

.section
; A 16-bit number with only bit Y set, counted from the left, has single_bits+8,y for its high byte and single_bits,y
; for its low byte.
single_bits:
; The zeros also serve as the number 0, an empty string and an empty text.
empty_value:
        .byte 0, 0, 0, 0, 0, 0, 0, 0
unit_bits:
        .byte $80, $40, $20, $10, $08, $04, $02, $01
        .byte 0, 0, 0, 0, 0, 0, 0, 0

.section
; Pace: delay counts for distances of 1 to 15.
single_bit_pace:
        .byte 12, 16, 25, 34, 43, 53, 62, 13, 21, 30, 39, 49, 58, 67, 76

.section at $B849
; FAC = FAC + 1/2. Clobbers ARG, A, X and Y, as everything in this file does.
add_half:
        `jump_with add_packed, constant_half

.section at $BD7E
; FAC = FAC rounded + the signed byte in A.
add_byte:
        pha
        jsr fac_to_arg
        pla
        jsr signed_byte_to_fac
        jmp add

.section
; FAC = the number at A/Y - FAC.
subtract_packed:
        jsr load_arg
; FAC = ARG - FAC.
subtract:
        lda fac_sign
        eor #$ff
        sta fac_sign
        jmp add

.section at $B867
; FAC = the number at A/Y + FAC.
add_packed:
        jsr load_arg
; FAC = ARG + FAC.
add:
        ldx fac_exponent
        beq _only_arg
        lda arg_exponent
        beq _done
        sec
        sbc fac_exponent
        beq _level
        bcs _arg_is_larger
        jmp add_smaller_arg
_level: jmp add_level
_only_arg:
        jmp arg_to_fac

_arg_is_larger:
        tay
        lda arg_exponent
        sta fac_exponent
        lda fac_mantissa
        asl
        ora fac_extra
        `place_single_bit fac_mantissa, _shift
_lined_up:
        lda fac_sign
        eor arg_sign
        bmi _unlike
        clc
        jmp add_mantissas
_unlike:
        jmp take_fac_from_arg
_shift: ldx #fac_mantissa
        lda fac_extra
        jsr shift_mantissa_right
        sta fac_extra
        jmp _lined_up
_done:  rts

.section
; The case of add in which ARG has the smaller exponent. In: A ARG's exponent less FAC's; C clear.
add_smaller_arg:
        eor #$ff
        tay
        iny
        lda arg_mantissa
        asl
        `place_single_bit arg_mantissa, _shift
_lined_up:                      ; X holds ARG's extra bits
        lda fac_sign
        eor arg_sign
        bmi _unlike
        txa
        clc
        adc fac_extra
        sta fac_extra
        jmp add_mantissas
_unlike:
        stx arg_extra
        lda fac_extra
        sec
        sbc arg_extra
        sta fac_extra
        jmp take_arg_from_fac
_shift: ldx #arg_mantissa
        lda #0
        jsr shift_mantissa_right
        tax
        jmp _lined_up

.section
; The case of add in which the exponents are the same.
add_level:
        lda fac_sign
        eor arg_sign
        bmi _unlike
        inc fac_extra           ; the original adds one too many here
        clc
        bne _add
        sec
_add:   jmp add_mantissas
_unlike:
        ldx #256-4
_compare:
        lda fac_mantissa+4,x    ; the index wraps within page zero
        cmp arg_mantissa+4,x
        bne _differ
        inx
        bne _compare
        `spend_x 150
        jmp clear_fac           ; a difference in the extra bits alone counts for nothing
_differ:
        bcc _arg_is_larger
        jmp take_arg_from_fac
_arg_is_larger:
        jmp take_fac_from_arg

.section
; Add ARG's mantissa and C to FAC's, and make room for a carry out of the top.
add_mantissas:
        `add_low_bytes fac_mantissa, arg_mantissa
        lda fac_mantissa
        adc arg_mantissa
        bcc _store
        `rotate_fac_right
        inc fac_exponent
        beq _overflow
_store: sta fac_mantissa
        rts
_overflow:
        jmp overflow_error

.section
; Take ARG's mantissa, which is the smaller, from FAC's. In: C clear for a borrow.
take_arg_from_fac:
        `subtract_low_bytes fac_mantissa, arg_mantissa, fac_mantissa
        lda fac_mantissa
        sbc arg_mantissa
        jmp normalise_with_top

.section
; Take FAC's 40 bits, which are the smaller, from ARG's. The result has ARG's sign.
take_fac_from_arg:
        lda arg_sign
        sta fac_sign
        lda #0
        sec
        sbc fac_extra
        sta fac_extra
        `subtract_low_bytes arg_mantissa, fac_mantissa, fac_mantissa
        lda arg_mantissa
        sbc fac_mantissa
        jmp normalise_with_top

.section
; Shift FAC left until its top bit is set. It becomes zero if its mantissa is, or if the exponent runs out.
; Clobbers A and X.
normalise:
        lda fac_mantissa
; The same, with the mantissa's high byte in A and the flags.
normalise_with_top:
        bmi _done
        beq _by_bytes
        ldx fac_exponent
_by_bits:
        dex
        beq _zero
        asl fac_extra
        rol fac_mantissa+3
        rol fac_mantissa+2
        rol fac_mantissa+1
        rol
        bpl _by_bits
        stx fac_exponent
_done:  sta fac_mantissa
        rts
_by_bytes:
        ora fac_mantissa+1
        ora fac_mantissa+2
        ora fac_mantissa+3
        beq _zero
        lda fac_exponent
        cmp #9
        bcc _zero
        sbc #8
        sta fac_exponent
        lda fac_mantissa+1
        ldx fac_mantissa+2
        stx fac_mantissa+1
        ldx fac_mantissa+3
        stx fac_mantissa+2
        ldx fac_extra
        stx fac_mantissa+3
        ldx #0
        stx fac_extra
        tax
        jmp normalise_with_top
_zero:  jmp clear_fac

.section
; Shift a mantissa right.
; In: X its address in page zero; A its extra bits; Y the distance. Out: A the extra bits. Clobbers X and Y.
shift_mantissa_right:
        cpy #8
        bcs _far
_by_bits:
        dey
        bmi _done
_bit:   lsr 0,x
        ror 1,x
        ror 2,x
        ror 3,x
        ror
        dey
        bpl _bit
_done:  rts
_far:   cpy #40
        bcs _all_out
        tya
        sbc #8-1                ; C is clear
        tay
        lda 3,x
        pha
        lda 2,x
        sta 3,x
        lda 1,x
        sta 2,x
        lda 0,x
        sta 1,x
        lda #0
        sta 0,x
        pla
        cpy #8
        bcc _by_bits
        bcs _far
_all_out:
        `spend_by_y
        tya
        sta 0,x
        sta 1,x
        sta 2,x
        sta 3,x
        `spend_x 130
        rts
