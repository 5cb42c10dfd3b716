; Operands, arrays, strings and the clock, as compilers' run-time libraries and extensions enter them.

.alias clock_table_offset   $24     ; how a caller of write_clock_digits asks for HHMMSS
.alias array_product        $71     ; 2 bytes: the size or the index that a caller is building up

; An operand whose first character, in A, is not a digit. Out: as fetch_operand.
.section
operand_after_digits:
    sec
    jmp operand_by_character

; The operand that is a variable, named in the text.
variable_from_text:
    jsr chrgot
    jsr is_letter
    bcs operand_after_digits
    jmp syntax_error

; The value of the variable at A/Y, as value_type and integer_flag say.
.section
variable_from_address:
    sta variable_address
    sty variable_address+1
    jmp value_of_variable

; Insist that the value is a string if C is set, or else a number.
.section
require_type:
    bcs _string
    jmp require_number
_string:
    jmp require_string

; Apply the function whose token, doubled, is in A to the value.
.section
call_doubled_function:
    sec
    ror
    jmp apply_function

; STR$ and CHR$. They return to their caller's caller, past the check for a number.
.section
enter_str:
    jsr require_number
    pla
    pla
    jmp str_function
enter_chr:
    pla
    pla
    jmp chr_function

; FAC = ARG AND FAC, and ARG OR FAC.
.section
and_operator:
    lda #token_and
    bne _combine            ; always
or_operator:
    lda #token_or
_combine:
    ldx #0
    stx value_type
    jsr combine_bits
    jmp leave_exponent

; Round FAC and push A and FAC under the return address.
.section
push_signed_fac:
    tay
    `pull_successor
    sta pointer+1
    tya
    pha

; Round FAC and push it, the exponent last. Goes on at the address in `pointer`.
push_fac:
    jsr call_round
    `push_word fac_mantissa+2
    `push_word fac_mantissa
    lda fac_exponent
    pha
    jmp (pointer)

; Find the first element of the array at `found`, which has item_count dimensions. Out: A/Y and move_target_end.
.section
skip_array_header:
    ldy found+1
    jsr array_header_size
    adc found
    bcc _same_page
    iny
_same_page:
    sta move_target_end
    sty move_target_end+1
    rts

; Multiply array_product by the length of a dimension, whose low byte is at offset Y of the array at `found`.
; Out: X = the low byte, A and Y = the high byte; C clear; `pointer` = that offset. Too much is OUT OF MEMORY.
.section
multiply_by_dimension:
    lda (found),y
    sta dimension_length
    dey
    lda (found),y
    sta dimension_length+1
    iny

; The same for the factor in dimension_length.
multiply_words:
    `copy_word array_product, element_index
    `spend_x pace_multiply_words
    jsr grow_size
    sty pointer
    tax
    lda element_index+1
    tay
    rts

; The end of DIM: reserve and clear X (low) and A bytes of elements for the array at `found`, and note its size.
; Out: as claim_array.
.section
finish_array:
    stx element_index
    sta element_index+1
    lda move_target_end
    sec
    sbc found
    jmp claim_array

; Reserve A bytes of string space without describing them. Out: the address in X/Y and string_cursor. Keeps A and FAC.
.section
reserve_bytes:
    tax
    `push_word string_address
    lda string_length
    pha
    txa
    jsr reserve_string
    sta held_word
    pla
    sta string_length
    `pull_word string_address
    lda held_word
    rts

; As reserve_string, and keep the value's descriptor in source_descriptor.
.section
reserve_for_copy:
    ldx descriptor
    ldy descriptor+1
    stx source_descriptor
    sty source_descriptor+1
    jmp reserve_string

; As append_characters, for the characters at X/Y.
.section
append_from:
    stx pointer
    sty pointer+1
    jmp append_characters

; FAC = TI.
.section
clock_to_fac:
    jsr read_clock
    jmp unsigned_long_to_fac

; Write the clock in FAC's mantissa as HHMMSS, and end it with a zero.
; In: Y = clock_table_offset; saved_text_pointer = 0 to write at number_text, or $FF for a byte lower.
; Out: A/Y = number_text.
.section
write_clock_digits:
    cpy #clock_table_offset
    bne _refused
    jsr format_clock
    ldx saved_text_pointer
    beq _done
    inx
    bne _refused
    jmp move_text_down
_done:
    rts
_refused:
    .byte jam_opcode        ; which the host reports as unsupported

; Evaluate a number from the next character on, then as positive_word.
.section
next_positive_word:
    jsr chrget

; The same from the current character.
evaluate_positive_word:
    jsr evaluate_number

; As call_fac_to_integer, but a negative number is ILLEGAL QUANTITY.
positive_word:
    bit fac_sign
    bmi _refused
    jmp call_fac_to_integer
_refused:
    jmp illegal_quantity

; Evaluate an expression, and step over the closing bracket.
.section
evaluate_and_close:
    jsr evaluate
    jmp skip_close_bracket
