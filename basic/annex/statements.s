; Statements, errors and the text, as compilers' run-time libraries and extensions enter them.
;
; A program calls a statement with CHRGET's result for the character after the keyword, where the interpreter calls it
; with the text on the keyword. Those that start with a call of CHRGET only need a label after it; the others are here.

; Run statement _1, whose keyword the text has passed.
.macro after_keyword
    jsr step_back
    jmp _1
.macend

.section
enter_input_file:   `after_keyword input_file_statement
enter_if:           `after_keyword if_statement
enter_gosub:        `after_keyword gosub_statement
enter_return:       `after_keyword return_statement
enter_on:           `after_keyword on_statement
enter_next:         `after_keyword next_of_loop
enter_wait:         `after_keyword wait_statement
enter_poke:         `after_keyword poke_statement
enter_sys:          `after_keyword sys_statement
enter_print_file:   `after_keyword print_file_statement
enter_cmd:          `after_keyword cmd_statement
enter_get:          `after_keyword get_statement
enter_cont:         `after_keyword cont_statement
enter_stop:         `after_keyword stop_statement
enter_end:          `after_keyword end_statement
enter_load:         `after_keyword load_statement
enter_verify:       `after_keyword verify_statement
enter_open:         `after_keyword open_statement
enter_close:        `after_keyword close_statement

; Read OPEN's parameters from the current character on.
enter_open_parameters:
    `after_keyword read_open_parameters

; STOP if C is set, or else END.
.section
stop_or_end:
    bcs _stop
    jmp end_program
_stop:
    jmp break_program

; Note the current line for CONT and leave the caller for good: with BREAK if C is set, or else silently.
.section
end_at_line:
    `copy_word current_line, stopped_line

; The same without noting the line.
leave_program:
    pla
    pla
    bcs _break
    jmp finish
_break:
    jmp report_break

; Make the line that was noted for CONT the current one. Out: its number in A/Y.
.section
resume_line:
    lda stopped_line
    ldy stopped_line+1
    sta current_line
    sty current_line+1
    rts

; As report_own_error, with the address's high byte in A.
.section
report_error_at_page:
    sta pointer+1

; Print the error message at `pointer`, as report_error does. Does not return.
report_own_error:
    jsr announce_error
    ldy #0
    jsr print_marked_text
    jmp finish_error

; Find the end of the statement, without moving the text.
; Out: Y = its offset; A = the character there; Z set. Clobbers X.
.section
measure_statement:
    ldx #colon_code
    bne measure_up_to       ; always

; The same for the end of the line.
measure_line:
    ldx #0

; The same for character X, outside quotes, or else the end of the line.
measure_up_to:
    stx held_word+1
    ldy #$ff
_next:
    iny
    lda (text_pointer),y
    beq _found
    cmp held_word+1
    beq _found
    cmp #quote_code
    bne _next
    txa                     ; X and 0 take turns, so that between quotes only the end of the line counts
    eor held_word+1
    sta held_word+1
    jmp _next
_found:
    rts

; Set C if A is a letter. Keeps A, X and Y.
.section
is_letter:
    cmp #'Z+1
    bcs _no
    cmp #'A
    rts
_no:
    clc
    rts

; Put the text pointer back from saved_text_pointer, and leave it in X/Y.
.section
restore_text_pointer:
    ldx saved_text_pointer
    ldy saved_text_pointer+1
    stx text_pointer
    sty text_pointer+1
    rts

; Make A plus C the high byte of the program's end, then as restart_program. Ends the usual recipe for undoing NEW.
.section
end_program_at_page:
    adc #0
    sta variables_start+1
    jmp restart_program

; Fill the variables listed in the text from the items after X/Y, as INPUT does.
.section
input_from_buffer:
    lda #kind_input
    jsr fill_variables
    jmp warn_of_extra

; Print the value, a string, and go on with PRINT from the current character.
.section
print_string_and_rest:
    jsr print_string

; Go on with PRINT from the current character.
print_rest:
    jsr chrgot
    jmp print_items

; Print the unsigned word at the head of FAC's mantissa. Clobbers A, X, Y and FAC.
.section
print_mantissa_word:
    lda fac_mantissa
    ldx fac_mantissa+1
    jmp print_unsigned

; The KERNAL's calls, raising its errors as BASIC's.
.section
checked_chrin:
    jsr chrin
    jmp check_io
checked_getin:
    jsr getin
    jmp check_io
checked_chkout:
    jsr chkout_keeping_a
    jmp check_io

; CHKOUT, but A is kept unless it fails.
chkout_keeping_a:
    pha
    jsr chkout
    tax
    pla
    bcc _done
    txa
_done:
    rts

; As move_block, once room_up_to has let the arrays end at A/Y.
.section
grow_and_move:
    jsr room_up_to

; The same without the check.
end_arrays_and_move:
    sta arrays_end
    sty arrays_end+1
    jmp move_block

; Evaluate an expression and assign it to the variable at `target`, whose type is in value_type and integer_flag.
.section
assign_expression:
    jsr step_back
    jmp assign_after_sign

; The end of an extension's own tokeniser: store A after the line, whose size is Y, and put the text before the buffer.
.section
finish_tokenising:
    sta input_buffer-3,y
    jmp point_before_buffer
