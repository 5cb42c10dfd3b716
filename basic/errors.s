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
    lda #<_1
    ldy #>_1
    jsr print_text
.macend

; Programs list the keywords and the messages by PEEKing them, so they are where the original has them.
.section at $A09E
keywords:
    `keyword_text
    .byte 0

error_messages:
    .byte "TOO MANY FILE", 'S|last_letter
    .byte "FILE OPE", 'N|last_letter
    .byte "FILE NOT OPE", 'N|last_letter
    .byte "FILE NOT FOUN", 'D|last_letter
    .byte "DEVICE NOT PRESEN", 'T|last_letter
    .byte "NOT INPUT FIL", 'E|last_letter
    .byte "NOT OUTPUT FIL", 'E|last_letter
    .byte "MISSING FILE NAM", 'E|last_letter
    .byte "ILLEGAL DEVICE NUMBE", 'R|last_letter
    .byte "NEXT WITHOUT FO", 'R|last_letter
    .byte "SYNTA", 'X|last_letter
    .byte "RETURN WITHOUT GOSU", 'B|last_letter
    .byte "OUT OF DAT", 'A|last_letter
    .byte "ILLEGAL QUANTIT", 'Y|last_letter
    .byte "OVERFLO", 'W|last_letter
    .byte "OUT OF MEMOR", 'Y|last_letter
    .byte "UNDEF'D STATEMEN", 'T|last_letter
    .byte "BAD SUBSCRIP", 'T|last_letter
    .byte "REDIM'D ARRA", 'Y|last_letter
    .byte "DIVISION BY ZER", 'O|last_letter
    .byte "ILLEGAL DIREC", 'T|last_letter
    .byte "TYPE MISMATC", 'H|last_letter
    .byte "STRING TOO LON", 'G|last_letter
    .byte "FILE DAT", 'A|last_letter
    .byte "FORMULA TOO COMPLE", 'X|last_letter
    .byte "CAN'T CONTINU", 'E|last_letter
    .byte "UNDEF'D FUNCTIO", 'N|last_letter
    .byte "VERIF", 'Y|last_letter
    .byte "LOA", 'D|last_letter
    .byte "BREAK", 0, blank_code|last_letter

; Programs patch the prompt in a copy of the ROM.
.section at $A369
error_text:
    .byte "  ERROR", 0
in_text:
    .byte " IN ", 0
ready_text:
    .byte return_code, line_feed_code, "READY.", return_code, line_feed_code, 0
break_text:
    .byte return_code, line_feed_code, "BREAK", 0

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
    jsr drop_channel
    jsr print_return
    jsr print_question_mark
    pla
    jsr print_error_name
    jsr reset_stack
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

; Print the message whose number is in A. Clobbers A, X and Y.
.section
print_error_name:
    tax
    lda #<[error_messages-1]
    sta pointer
    lda #>[error_messages-1]
    sta pointer+1
    ldy #0
_message:
    dex
_letter:
    iny
    bne _same_page
    inc pointer+1
_same_page:
    lda (pointer),y
    cpx #0
    beq _wanted
    asl
    bcc _letter
    bcs _message
_wanted:
    pha
    and #$7f
    jsr chrout
    pla
    bpl _letter
    rts

; Print " IN " and the current line's number. Clobbers A, X, Y and FAC.
.section
print_current_line:
    `print in_text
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
