; TI and TI$: the KERNAL's clock, which counts sixtieths of a second, as a number and as HHMMSS.

.alias clock_digits 6

; Put the clock in FAC's mantissa as a 32-bit integer. Clobbers A, X and Y.
.section
read_clock:
    jsr rdtim

; The same for the clock in A (low), X and Y. Out: Y = 0.
clock_to_mantissa:
    sta fac_mantissa+3
    stx fac_mantissa+2
    sty fac_mantissa+1
    ldy #0
    sty fac_mantissa
    rts

; The sixtieths that each digit of HHMMSS stands for, as three tables of bytes.
.section
digit_worth_low:
    .byte <2160000, <216000, <36000, <3600, <600, 60

.section
digit_worth_middle:
    .byte >2160000, >216000, >36000, >3600, >600, 0

.section
digit_worth_high:
    .byte 2160000/65536, 216000/65536, 0, 0, 0, 0

; Add the worth of digit Y to the count in FAC's mantissa. Out: C set if it overflows. Keeps X and Y.
.section
add_digit_worth:
    clc
    lda fac_mantissa+3
    adc digit_worth_low,y
    sta fac_mantissa+3
    lda fac_mantissa+2
    adc digit_worth_middle,y
    sta fac_mantissa+2
    lda fac_mantissa+1
    adc digit_worth_high,y
    sta fac_mantissa+1
    rts

; Make TI$ the value. Clobbers A, X and Y.
.section
clock_as_string:
    `spend_x pace_clock_text
    jsr read_clock
    jsr format_clock
    jmp string_at

; Write the clock in FAC's mantissa as text. The count is complemented, so adding a digit's worth takes it off, until
; that carries. Out: A/Y = number_text. Clobbers X.
.section
format_clock:
    ldy #0
_digit:
    jsr _complement
    ldx #'0-1
_count:
    inx
    jsr add_digit_worth
    bcc _count
    txa
    sta number_text,y
    jsr _complement
    jsr add_digit_worth     ; once too many was taken off
    iny
    cpy #clock_digits
    bne _digit
    jmp end_number_text
_complement:
    ldx #2
_byte:
    lda fac_mantissa+1,x
    eor #$ff
    sta fac_mantissa+1,x
    dex
    bpl _byte
    rts

; Set the clock from the value, which must be a string of six digits. As on the original, the characters after 9 pass
; for digits too. Clobbers A, X, Y and FAC.
.section
set_clock:
    jsr take_checked_string
    cmp #clock_digits
    bne _refused

; The same from the six characters at `pointer`.
set_clock_from_digits:
    ldy #0
    sty fac_mantissa+1
    sty fac_mantissa+2
    sty fac_mantissa+3
_digit:
    lda (pointer),y
    sec
    sbc #'0
    bcc _refused
    tax
    beq _next
_count:
    jsr add_digit_worth
    dex
    bne _count
_next:
    `spend_x pace_clock_digit
    iny
    cpy #clock_digits
    bne _digit
    lda fac_mantissa+3
    ldx fac_mantissa+2
    ldy fac_mantissa+1
    jmp settim
_refused:
    jmp illegal_quantity
