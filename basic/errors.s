; Errors, and the way back to READY.

; Numbers 1 to 9 are the KERNAL's.
.alias error_next_without_for   10
.alias error_syntax             11
.alias error_return             12
.alias error_out_of_data        13
.alias error_illegal_quantity   14
.alias error_overflow           15
.alias error_out_of_memory      16
.alias error_undefined_line     17
.alias error_bad_subscript      18
.alias error_redimensioned      19
.alias error_division_by_zero   20
.alias error_illegal_direct     21
.alias error_type_mismatch      22
.alias error_string_too_long    23
.alias error_file_data          24
.alias error_too_complex        25
.alias error_cannot_continue    26
.alias error_undefined_function 27
.alias error_verify             28
.alias error_load               29
.alias error_break              30
.alias no_error                 $80

.alias last_letter              $80     ; marks the end of a keyword or a message

; Print the zero-ended text at _1.
.macro print
    `call_with print_text, _1
.macend

; Programs list the keywords and the messages by PEEKing them, so they are where the original has them.
.section at $A09E
keywords:
    `keyword_text
    .byte 0

_too_many_files:        .byte "TOO MANY FILE", 'S|last_letter
_file_open:             .byte "FILE OPE", 'N|last_letter
_file_not_open:         .byte "FILE NOT OPE", 'N|last_letter
_file_not_found:        .byte "FILE NOT FOUN", 'D|last_letter
_device_not_present:    .byte "DEVICE NOT PRESEN", 'T|last_letter
_not_input_file:        .byte "NOT INPUT FIL", 'E|last_letter
_not_output_file:       .byte "NOT OUTPUT FIL", 'E|last_letter
_missing_file_name:     .byte "MISSING FILE NAM", 'E|last_letter
_illegal_device_number: .byte "ILLEGAL DEVICE NUMBE", 'R|last_letter
_next_without_for:      .byte "NEXT WITHOUT FO", 'R|last_letter
_syntax:                .byte "SYNTA", 'X|last_letter
_return_without_gosub:  .byte "RETURN WITHOUT GOSU", 'B|last_letter
_out_of_data:           .byte "OUT OF DAT", 'A|last_letter
_illegal_quantity:      .byte "ILLEGAL QUANTIT", 'Y|last_letter
_overflow:              .byte "OVERFLO", 'W|last_letter
_out_of_memory:         .byte "OUT OF MEMOR", 'Y|last_letter
_undefd_statement:      .byte "UNDEF'D STATEMEN", 'T|last_letter
_bad_subscript:         .byte "BAD SUBSCRIP", 'T|last_letter
_redimd_array:          .byte "REDIM'D ARRA", 'Y|last_letter
_division_by_zero:      .byte "DIVISION BY ZER", 'O|last_letter
_illegal_direct:        .byte "ILLEGAL DIREC", 'T|last_letter
_type_mismatch:         .byte "TYPE MISMATC", 'H|last_letter
_string_too_long:       .byte "STRING TOO LON", 'G|last_letter
_file_data:             .byte "FILE DAT", 'A|last_letter
_formula_too_complex:   .byte "FORMULA TOO COMPLE", 'X|last_letter
_cant_continue:         .byte "CAN'T CONTINU", 'E|last_letter
_undefd_function:       .byte "UNDEF'D FUNCTIO", 'N|last_letter
_verify:                .byte "VERIF", 'Y|last_letter
_load:                  .byte "LOA", 'D|last_letter

; By the error's number, from 1.
error_addresses:
    .word _too_many_files, _file_open, _file_not_open, _file_not_found, _device_not_present, _not_input_file
    .word _not_output_file, _missing_file_name, _illegal_device_number, _next_without_for, _syntax
    .word _return_without_gosub, _out_of_data, _illegal_quantity, _overflow, _out_of_memory, _undefd_statement
    .word _bad_subscript, _redimd_array, _division_by_zero, _illegal_direct, _type_mismatch, _string_too_long
    .word _file_data, _formula_too_complex, _cant_continue, _undefd_function, _verify, _load, break_name

; Programs patch the prompt in a copy of the ROM.
.section at $A364
ok_text:
    .byte return_code, "OK", return_code, 0
error_text:
    .byte "  ERROR", 0
in_text:
    .byte " IN ", 0
ready_text:
    .byte return_code, line_feed_code, "READY.", return_code, line_feed_code, 0
break_text:
    .byte return_code, line_feed_code
break_name:
    .byte "BREAK", 0, blank_code|last_letter

; Each of these four raises its error and does not return.
.section at $B248
illegal_quantity:
    ldx #error_illegal_quantity
    bne _raise
overflow_error:
    ldx #error_overflow
    bne _raise
division_by_zero:
    ldx #error_division_by_zero
    bne _raise
type_mismatch:
    ldx #error_type_mismatch
_raise:
    jmp (error_vector)

; Raise OUT OF MEMORY. Does not return.
.section at $A435
out_of_memory:
    ldx #error_out_of_memory

; Raise error number X. Does not return.
raise_error:
    jmp (error_vector)

; Print the message of error X, forget every FOR and GOSUB, and go to READY. Does not return.
report_error:
    txa
    pha
    jsr announce_error
    pla
    jsr print_error_name

; The same after the message.
finish_error:
    jsr reset_stack

; The same, leaving the stack alone.
print_error_and_line:
    lda #<error_text
    ldy #>error_text

; Print the text at A/Y and, in a program, " IN " and the line's number. Then go to READY. Does not return.
report_with_line:
    jsr print_text
    ldx current_line+1
    inx
    beq _ready
    jsr print_current_line
_ready:
    jmp ready

; Start an error's message, on the screen. Clobbers A and X.
.section
announce_error:
    jsr drop_channel
    jsr print_return
    jmp print_question_mark

; Print the message whose number is in A. Clobbers A, X and Y.
.section
print_error_name:
    asl
    tax
    lda error_addresses-2,x
    sta pointer
    lda error_addresses-1,x
    sta pointer+1
    ldy #0

; Print from offset Y of the text at `pointer`, up to its last_letter. Clobbers A and Y.
print_marked_text:
    lda (pointer),y
    pha
    and #$7f
    jsr chrout
    iny
    pla
    bpl print_marked_text
    rts

; Print " IN " and the current line's number. Clobbers A, X, Y and FAC.
.section
print_current_line:
    `print in_text

; The same without " IN ".
print_line_number:
    lda current_line+1
    ldx current_line
    jmp print_unsigned

; End a program or a command without an error. Extensions see this through the error vector. Does not return.
.section at $E386
finish:
    ldx #no_error
    jmp (error_vector)

; The default of the error vector. In: X = the error's number, or no_error. Does not return.
handle_error:
    txa
    bmi ready_after_vector
    jmp report_error

; The same for no error, whatever X holds.
ready_after_vector:
    jmp ready
