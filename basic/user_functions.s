; DEF FN, and calling what it defines.
;
; A function is kept as a simple variable. Its value is the address of its expression in the program, the address
; of its parameter's value, and the expression's first byte. The parameter is an ordinary variable, whose own value
; waits on the stack during a call.

.alias function_address $4e     ; 2 bytes

; Find or make the function named after the FN that the text is on. Out: its value's address in A/Y. Clobbers X.
.section
find_function:
    lda #token_fn
    jsr skip_character
    cmp #'A
    bcc _syntax
    cmp #'Z+1
    bcs _syntax
    ldx #lookup_plain
    stx lookup_mode
    ora #type_bit
    jsr find_checked_variable
    asl lookup_mode
    jmp require_number
_syntax:
    jmp syntax_error

; DEF FN name(parameter) = expression
.section
def_statement:
    jsr chrget

; The same, with the text on the word FN.
def_from_text:
    jsr find_function
    sta target
    sty target+1
    jsr require_program
    jsr skip_open_bracket
    jsr find_plain_variable
    jsr require_number
    jsr skip_close_bracket
    lda #token_equal
    jsr skip_character
    ldy #4
    sta (target),y
    ldx #variable_address
    jsr _store_word
    ldx #text_pointer
    jsr _store_word
    jmp skip_statement

; Store the cell at X just before offset Y of the function.
_store_word:
    dey
    lda 1,x
    sta (target),y
    dey
    lda 0,x
    sta (target),y
    rts

; The operand FN name(argument). Out: as fetch_operand.
.section
call_user_function:
    `spend_x pace_fn
    jsr find_function
    `push_word variable_address
    jsr evaluate_bracketed
    jsr require_number
    `pull_word function_address
    ldy #2
    lda (function_address),y
    sta variable_address
    tax
    iny
    lda (function_address),y
    beq undefined_function
    sta variable_address+1
    iny
_save:
    lda (variable_address),y
    pha
    dey
    bpl _save
    ldy variable_address+1
    jsr store_fac
    `push_word variable_address
    `push_word text_pointer
    ldy #0
    lda (function_address),y
    sta text_pointer
    iny
    lda (function_address),y
    sta text_pointer+1
    jsr evaluate_number
    jsr chrgot
    bne _syntax
    `pull_word text_pointer
    `pull_word variable_address
    ldy #0
_restore:
    pla
    sta (variable_address),y
    iny
    cpy #packed_size
    bne _restore
    rts

; Raise UNDEF'D FUNCTION. Does not return.
undefined_function:
    ldx #error_undefined_function
    jmp raise_error
_syntax:
    jmp syntax_error
