; Expressions, evaluated by precedence climbing: take an operand, then as long as the next operator binds more
; tightly than the one that is waiting, put the value aside on the stack, evaluate that operator's right side by
; recursion, and apply it.
;
; A value is a number in FAC or, if value_type says so, a string whose descriptor's address is in `descriptor`.
; The routines named "next" start at the character after the current one.

.alias binds_or         1
.alias binds_and        2
.alias binds_not        3
.alias binds_relation   4
.alias binds_sum        5
.alias binds_product    6
.alias binds_sign       7
.alias binds_power      8

; OUT OF MEMORY, if the stack pointer is below these at the start of an expression and at an operator
.alias expression_stack_floor   $43
.alias operator_stack_floor     $4e

; Take two bytes of stack. Each part of an expression takes as much stack as on the original, so that a deep recursion
; is OUT OF MEMORY at the same level.
.macro pad_stack
    pha
    pha
.macend

; Give them back. Clobbers A.
.macro unpad_stack
    pla
    pla
.macend

; Evaluate the expression that starts at the current character.
; Out: the value; X = the character after the expression, where the text is; Y = 0. Clobbers A and ARG.
.section at $AD9E
evaluate:
    jsr step_back

; The same from the next character.
evaluate_next:
    lda #0

; The same, but stop at an operator that binds no more tightly than A.
evaluate_tighter:
    tsx
    cpx #expression_stack_floor
    bcc _too_deep

; The same without the check of the stack.
evaluate_right_side:
    pha
    jsr call_operand_vector

; Go on from there after an operand. In: the value; on the stack, how tightly the waiting operator binds.
look_for_operator:
    `current_character
    tax
    cmp #token_plus
    bcs _maybe
_ended:
    pla
_done:
    rts
_maybe:
    cmp #token_less+1
    bcs _ended
    bit value_type
    bmi _string
    pla
    cmp operator_binding-token_plus,x
    bcs _done
    pha
    jmp apply_operator
_string:
    cmp #token_plus
    bne _compared
    jmp concatenate
_compared:
    pla
    cmp operator_binding-token_plus,x
    beq _mismatch           ; as on the original, A$ < B$ = 0 needs brackets
    bcs _done
    pha
    jmp compare_strings
_mismatch:
    jmp type_mismatch
_too_deep:
    jmp out_of_memory

; Evaluate one operand, by way of the vector that extensions take over. Out: as fetch_operand.
.section
call_operand_vector:
    jmp (operand_vector)

; As evaluate_tighter, with five more bytes of stack: for the operand of a sign or of NOT, and the right side of a
; comparison of strings.
.section
evaluate_padded:
    pha
    `pad_stack
    jsr evaluate_tighter
    `unpad_stack
    pla
    rts

; How tightly each operator binds, in the order of the tokens: + - * / ^ AND OR > = <
.section
operator_binding:
    .byte binds_sum, binds_sum, binds_product, binds_product, binds_power, binds_and, binds_or
    .byte binds_relation, binds_relation, binds_relation

; Evaluate the right side of the operator in X, and apply it to the number in FAC. Goes on at look_for_operator.
.section
apply_operator:
    ldy operator_pace-token_plus,x
    `spend_by_y
    ldy operator_binding-token_plus,x
    txa
    cmp #token_greater
    bcc _known
    jsr read_relation
    ldy #binds_relation
_known:
    tsx
    cpx #operator_stack_floor
    bcc _too_deep
    pha
    bit fac_extra
    bpl _rounded
    sty relation
    jsr round_fac
    ldy relation
_rounded:
    lda fac_sign
    pha
    lda fac_mantissa+3
    pha
    lda fac_mantissa+2
    pha
    lda fac_mantissa+1
    pha
    lda fac_mantissa
    pha
    lda fac_exponent
    pha
    tya
    `pad_stack
    jsr evaluate_right_side
    `unpad_stack
    jmp combine_operands
_too_deep:
    jmp out_of_memory

; Pull the left operand into ARG, then its operator, and apply that to ARG and FAC. Goes on at look_for_operator.
.section
combine_operands:
    bit value_type
    bmi _mismatch
    pla
    sta arg_exponent
    pla
    sta arg_mantissa
    pla
    sta arg_mantissa+1
    pla
    sta arg_mantissa+2
    pla
    sta arg_mantissa+3
    pla
    sta arg_sign
    pla                     ; the operator's token, or a relation
    bpl _relation
    cmp #token_times
    bcs _not_sum
    lsr
    bcs _subtract
    jsr add
    jmp look_for_operator
_subtract:
    jsr subtract
    jmp look_for_operator
_not_sum:
    bne _not_times
    jsr multiply
    jmp look_for_operator
_not_times:
    cmp #token_power
    bcs _not_divide
    jsr divide
    jmp look_for_operator
_not_divide:
    bne _bitwise
    jsr power
    jmp look_for_operator
_bitwise:
    jsr combine_bits
    jmp look_for_operator
_relation:
    sta relation
    jsr compare_arg
    jmp judge_relation
_mismatch:
    jmp type_mismatch

; AND or OR, as the token in A says, of ARG and FAC. Clobbers A, X and Y.
.section
combine_bits:
    sta relation
    jsr fac_to_signed_word
    sta held_word+1
    sty held_word
    jsr arg_to_fac
    jsr fac_to_signed_word
    tya
    ldx relation
    cpx #token_or
    beq _or
    and held_word
    tay
    lda whole_number
    and held_word+1
    jmp signed_word_to_fac
_or:
    ora held_word
    tay
    lda whole_number
    ora held_word+1
    jmp signed_word_to_fac

; Read a run of the signs > = <, each at most once, and stay on the last.
; In: X = the first. Out: A = the outcomes that make it true, as in outcome_bits. Clobbers X and Y.
.section
read_relation:
    lda outcome_bits-token_greater,x
_more:
    sta relation
    ldy #0
_peek:
    iny
    lda (text_pointer),y
    cmp #token_greater
    bcs _token
    cmp #blank_code
    beq _peek
_ended:
    lda relation
    rts
_token:
    cmp #token_less+1
    bcs _ended
    tax
    jsr chrget
    `spend_y pace_second_sign
    lda outcome_bits-token_greater,x
    eor relation
    cmp relation
    bcs _more
    jmp syntax_error

; Make FAC -1 if the outcome of a comparison is among those in `relation`, or else 0. Goes on at look_for_operator.
; In: A = $FF, 0 or 1 as the left side is greater, equal or less.
.section
judge_relation:
    tay
    iny
    ldx #0
    stx fac_mantissa+1
    stx fac_mantissa+2
    stx fac_mantissa+3
    stx fac_extra
    lda outcome_bits,y
    and relation
    beq _false
    `spend_y pace_true
    dex
    lda #exponent_bias+1
_false:
    sta fac_exponent
    and #$80
    sta fac_mantissa
    stx fac_sign
    jmp look_for_operator

; The bit of `relation` for each outcome: greater, equal, less.
.section
outcome_bits:
    .byte 1, 2, 4

; Evaluate an expression that must be numeric. Out: as evaluate.
.section
evaluate_number:
    jsr step_back

; The same from the next character.
next_number:
    jsr evaluate_next

; Insist that the value is a number. Keeps A, X and Y.
require_number:
    bit value_type
    bmi _mismatch
    rts

; Insist that the value is a string. Keeps A, X and Y.
require_string:
    bit value_type
    bpl _mismatch
    rts
_mismatch:
    jmp type_mismatch

; Evaluate an expression from 0 to 255, at the current character.
; Out: X = the value; A and the flags from CHRGOT; Y = 0.
.section
evaluate_byte:
    jsr step_back
    jmp next_byte

; The same after a comma.
comma_and_byte:
    jsr require_comma

; The same from the next character.
next_byte:
    `pad_stack
    jsr evaluate_next
    `unpad_stack
    bit value_type
    bmi _mismatch

; The same for the number in FAC.
fac_to_byte:
    jsr fac_to_count
    tay
    bne _refused
    ldx whole_number+1
    jmp chrgot

; As fac_to_signed_word, but refuse a negative number.
fac_to_count:
    bit fac_sign
    bmi _negative
_convert:
    jmp fac_to_signed_word
_negative:
    lda fac_exponent
    beq _convert
_refused:
    jmp illegal_quantity
_mismatch:
    jmp type_mismatch
