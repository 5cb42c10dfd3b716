; What the arithmetic and the evaluator leave for a program's call. The interpreter needs none of it, and saves the
; time. Each routine here is the one whose name follows "call_", and then sets the registers as the original does.

; Routine _1, then as leave_exponent.
.macro then_exponent
    jsr _1
    jmp leave_exponent
.macend

.section
call_add_half:          `then_exponent add_half
call_add_byte:          `then_exponent add_byte
call_add_packed:        jsr load_arg
call_add:               `then_exponent add
call_subtract_packed:   jsr load_arg
call_subtract:          `then_exponent subtract
call_divide_packed:     jsr load_arg
call_divide:            `then_exponent divide
call_times_ten:         `then_exponent times_ten
call_divide_by_ten:     `then_exponent divide_by_ten
call_normalise:         `then_exponent normalise
call_scale_signed_word: `then_exponent scale_signed_word
call_scale_word:        `then_exponent scale_word
call_sgn:               jsr sign_of_fac
call_signed_byte:       `then_exponent signed_byte_to_fac
call_return_byte:       lda #0
call_return_word:       ldx #0
                        stx value_type
call_signed_word:       `then_exponent signed_word_to_fac
call_not:               `then_exponent not_operator
call_log:               `then_exponent log_function
call_cos:               `then_exponent cos_function
call_sin:               `then_exponent sin_function
call_tan:               `then_exponent tan_function
call_atn:               `then_exponent atn_function
call_odd_polynomial:    `then_exponent odd_polynomial

; FAC = ARG / the number at A/Y, with the sign in X.
.section
divide_with_sign:
    jsr load_fac
    txa
    eor arg_sign
    sta fac_sign
    jmp call_divide

; A multiplication keeps ARG, so that a program can multiply by it again.
.section
call_multiply_packed:
    jsr load_arg
call_multiply:
    `push_word arg_mantissa
    `push_word arg_mantissa+2
    jsr multiply
    `pull_word arg_mantissa+2
    `pull_word arg_mantissa

; Out: A = FAC's exponent, with N and Z to match; Y = 0; C clear.
leave_exponent:
    ldy #0
    lda fac_exponent
    clc
    rts

; INT keeps ARG too, and leaves the integer's low byte in held_word.
.section
call_int:
    lda fac_exponent
    cmp #exponent_bias+32
    bcs _whole
    jsr fac_to_long
    ldy #0
    sty fac_extra
    lda fac_sign
    sty fac_sign
    jmp long_to_fac
_whole:
    rts

; Rounding shifts the extra bits up rather than clearing them, and what is left takes part in the next operation.
.section
call_round:
    lda fac_exponent
    beq _done
    asl fac_extra
    bcc _done
    jsr increment_mantissa
    cmp fac_exponent
    beq _done
    lsr fac_extra
_done:
    rts

; Each of these three leaves X = 0, with Z set.
.section
call_fac_to_arg:
    `round_mantissa
call_copy_fac_to_arg:
    jsr copy_fac_to_arg
    ldx #0
    rts
call_arg_to_fac:
    jsr arg_to_fac
    ldx #0
    rts

; The conversions leave an integer of four bytes in FAC's mantissa.
.section
call_fac_to_address:
    jsr fac_to_address
    ldx #0
    beq _extend             ; always
call_fac_to_word:
    jsr fac_to_signed_word
    asl
    ldx #0
    bcc _extend
    dex
_extend:
    stx fac_mantissa
    stx fac_mantissa+1
    clc
    lda whole_number
    ldy whole_number+1
    rts

; The same, but with Y = 0 in place of the result in A and Y.
call_fac_to_integer:
    jsr call_fac_to_word
    ldy #0
    rts
call_fac_to_long:
    jsr fac_to_long
    ldy #0
    rts

; An expression leaves FAC's exponent in A, and Y = $FF.
.section
call_evaluate_number:
    jsr call_evaluate
    jmp require_number
call_evaluate:
    jsr evaluate
    ldy #$ff
    lda fac_exponent
    rts

; The text of a number leaves X = 0.
.section
call_format:
    ldy #1
call_format_at_offset:
    jsr format_at_offset
    ldx #0
    ldy #>number_text
    rts

; So does dropping the channel.
.section
call_drop_channel:
    jsr drop_channel
    tax
    rts
