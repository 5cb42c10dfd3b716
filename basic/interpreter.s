; The interpreter's loop, and the statements that stop and start it.
;
; A statement's routine is called with the text on its keyword, and returns with the text on the colon or zero
; that ends it. It may clobber anything.

.alias default_stop_page $f6    ; the high byte of stop_vector, unless a program has changed it

; Run statements from the text, which must be on a colon or the end of a line. Does not return.
.section
next_statement:
    bit stop_row            ; asking the KERNAL is needless while the key is up and its vector is unchanged
    bpl _ask
    lda stop_vector+1
    cmp #default_stop_page
    beq _go_on
_ask:
    jsr check_stop_key
_go_on:
    ldx text_pointer+1
    cpx #>input_buffer
    beq _typed
    lda text_pointer
    sta statement_start
    stx statement_start+1
_typed:
    `current_character
    beq _new_line
    cmp #colon_code
    bne _syntax

; Run the statement that starts at the next character, by way of the vector that extensions take over.
call_statement_vector:
    jmp (statement_vector)
_new_line:
    ldy #2
    lda (text_pointer),y
    beq _no_more_lines
    iny
    lda (text_pointer),y
    sta current_line
    iny
    lda (text_pointer),y
    sta current_line+1
    tya
    `add_to text_pointer
    jmp (statement_vector)
_no_more_lines:
    jmp finish
_syntax:
    jmp syntax_error

; The default of the statement vector. Does not return.
.section at $A7E4
fetch_statement:
    jsr chrget

; The same, with the statement's first character in A and CHRGET's flags.
statement_fetched:
    jsr run_statement
    jmp next_statement

; Run one statement. In: its first character in A, with CHRGET's flags. Clobbers anything.
run_statement:
    beq _empty
    tay
    bmi _keyword
    `spend_x pace_let
    jmp assign
_keyword:
    cmp #token_new+1
    bcs _go
    ldx statement_pace-first_token,y
    `spend_by_x
    asl
    tay
    lda statement_routines,y
    sta dispatch
    lda statement_routines+1,y
    sta dispatch+1
    jmp (dispatch)
_go:
    jmp go_statement
_empty:
    `spend_x pace_empty_statement
    rts

; The routine of each statement, in the order of the tokens.
.section
statement_routines:
    .word end_statement, for_statement, next_of_loop, skip_statement, input_file_statement, input_statement
    .word dim_statement, read_statement, let_statement, goto_statement, run_command, if_statement
    .word restore_statement, gosub_statement, return_statement, skip_line, stop_statement, on_statement
    .word wait_statement, load_statement, save_statement, verify_statement, def_statement, poke_statement
    .word print_file_statement, print_statement, cont_statement, list_statement, clr_statement, cmd_statement
    .word sys_statement, open_statement, close_statement, get_statement, new_statement

; Return if RUN/STOP is up; otherwise stop the program. Clobbers A and X.
.section at $A82C
check_stop_key:
    lda #0
    jsr kernal_stop
    beq break_program
    rts

; STOP
stop_statement:
    jsr require_no_arguments

; The same, whatever follows.
break_program:
    pla
    pla
    jsr _note_place

; Print BREAK and the line's number, and go to READY. Does not return.
report_break:
    `jump_with report_with_line, break_text

; END
end_statement:
    jsr require_no_arguments

; The same, whatever follows.
end_program:
    pla
    pla
    jsr _note_place
    jmp finish

; Remember where a program stopped, for CONT. A typed command leaves the old place.
_note_place:
    ldx current_line+1
    inx
    beq _done
    ldx #1
_byte:
    lda text_pointer,x
    sta statement_start,x
    lda current_line,x
    sta stopped_line,x
    dex
    bpl _byte
_done:
    rts

; CONT
.section
cont_statement:
    jsr require_no_arguments
    lda statement_start+1
    bne _possible
    ldx #error_cannot_continue
    jmp raise_error
_possible:
    `copy_word stopped_line, current_line

; Put the text back at the start of the last statement. Clobbers A.
repeat_statement:
    `copy_word statement_start, text_pointer
    rts

; RUN [line]
.section at $A86E
run_command:
    jsr chrget

; The same, with CHRGET's flags for the character after the keyword.
run_from_text:
    php
    lda #0
    jsr setmsg
    plp
    bne _from_line
    jmp restart_program
_from_line:
    jsr clear_variables
    jsr chrgot
    jsr goto_number
    jmp next_statement

; Refuse a statement that needs the input buffer, or outlives it, in a typed command. Keeps A and Y.
.section
require_program:
    ldx current_line+1
    inx
    beq _typed
    rts
_typed:
    ldx #error_illegal_direct
    jmp raise_error
