; Operands: literals, variables, brackets, the unary operators and calls of functions.

; The default of the operand vector: evaluate the operand that starts at the next character.
; Out: the value, and the text on the character after it. Clobbers A, X, Y and ARG.
.section at $AE86
fetch_operand:
    lda #0
    sta value_type
    jsr chrget

; The same, with value_type cleared and the first character in A with CHRGET's flags.
operand_fetched:
    jmp operand_by_character

; Tell the kind of operand from its first character. In: as operand_fetched. Out: as fetch_operand.
.section
operand_by_character:
    bcc _literal
    cmp #'Z+1
    bcs _token
    cmp #'A
    bcc _punctuation
    jsr locate_variable
    bcs _missing

; The same for the variable whose value is at A/Y and variable_address.
value_of_variable:
    bit value_type
    bmi _string
    bit integer_flag
    bmi _integer
    jmp load_fac
_integer:
    ldy #0
    lda (variable_address),y
    tax
    iny
    lda (variable_address),y
    tay
    txa
    jmp signed_word_to_fac
_string:
    sta descriptor
    sty descriptor+1
    rts
_missing:
    jmp missing_variable
_punctuation:
    cmp #open_code
    beq _bracket
    cmp #quote_code
    beq _quoted
    cmp #'.
    bne _syntax
_literal:
    jmp parse_number
_quoted:
    jsr string_literal
    jmp chrgot
_bracket:
    `spend_x pace_bracket
    jmp next_and_close
_token:
    jmp keyword_operand
_syntax:
    jmp syntax_error

; Evaluate an expression in brackets. Out: the value, and the text after the closing bracket.
.section
evaluate_bracketed:
    `current_character
    cmp #open_code
    bne _syntax

; The same, with the text known to be on the opening bracket.
next_and_close:
    jsr evaluate_next
    cpx #close_code
    bne _syntax
    jmp chrget
_syntax:
    jmp syntax_error

; An operand that starts with the token in A. Out: as fetch_operand.
.section
keyword_operand:
    cmp #token_sgn
    bcc _operator
    cmp #pi_code
    beq _pi
    jmp call_function
_pi:
    `call_with load_fac, constant_pi
    jmp chrget
_operator:
    cmp #token_minus
    beq _minus
    cmp #token_not
    beq _not
    cmp #token_fn
    beq _fn
    cmp #token_plus
    bne _syntax
    jmp fetch_operand
_minus:
    lda #binds_sign
    jsr _unary
    jmp negate
_not:
    lda #binds_not
    jsr _unary

; FAC = NOT FAC. Clobbers A, X and Y.
not_operator:
    jsr fac_to_signed_word
    eor #$ff
    tax
    tya
    eor #$ff
    tay
    txa
    jmp signed_word_to_fac
_fn:
    jmp call_user_function
_unary:
    `spend_x pace_unary
    jsr evaluate_padded
    jmp require_number
_syntax:
    jmp syntax_error

; The operand that calls the built-in function whose token is in A. The function's routine gets the argument as the
; value, and the text after the closing bracket. LEFT$, RIGHT$ and MID$ have more arguments and go their own way.
; So do the tokens after them, which are no functions, for the original refuses those only after their arguments.
.section
call_function:
    pha
    tay
    ldx function_pace-token_sgn,y
    `spend_by_x
    jsr chrget
    cmp #open_code
    bne _syntax
    cpy #token_left
    bcs _substring
    `pad_stack
    jsr evaluate_next
    `unpad_stack
    cpx #close_code
    bne _syntax
    jsr chrget
    pla

; The same, with the argument evaluated.
apply_function:
    bit value_type
    bmi _string
_call:
    asl
    tay
    lda function_routines-[[token_sgn-first_token]*2],y
    sta dispatch
    lda function_routines+1-[[token_sgn-first_token]*2],y
    sta dispatch+1
    jmp (dispatch)
_string:                    ; as on the original, only the result's type is checked, so PEEK and POS take a string
    cmp #token_str
    beq _check
    cmp #token_chr
    beq _check
    cmp #token_len
    bcs _call
    cmp #token_usr
    beq _call
    jsr _call
_check:
    jmp require_number
_substring:
    jmp substring_function
_syntax:
    jmp syntax_error

; The routine of each function, in the order of the tokens.
.section
function_routines:
    .word sgn_function, int_function, abs_function, usr_function, fre_function, pos_function, sqr_function
    .word rnd_function, log_function, exp_function, cos_function, sin_function, tan_function, atn_function
    .word peek_function, len_function, str_function, val_function, asc_function, chr_function

; Make the byte in Y the value. Clobbers A, X and Y.
.section at $B3A2
return_byte:
    lda #0

; The same for the signed word in A (high) and Y.
return_signed_word:
    ldx #0
    stx value_type
    jmp signed_word_to_fac
