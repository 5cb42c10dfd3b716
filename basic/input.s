; READ, INPUT and GET. All three fill a list of variables from items in a second text: the DATA statements, or the
; input buffer. Between items that text rests on the comma, colon or zero after the last one.

; RESTORE
.section
restore_statement:
    jsr chrget

; Make READ start from the first line again. Clobbers A.
rewind_data:
    lda program_start
    sec
    sbc #1
    sta data_pointer
    lda program_start+1
    sbc #0
    sta data_pointer+1
    rts

; READ variables
.section
read_statement:
    jsr chrget

; The same, with the text on the first variable.
read_from_text:
    lda #kind_read
    ldx data_pointer
    ldy data_pointer+1
    jsr fill_variables
    `copy_word item_pointer, data_pointer
    rts

; GET [#file,] variables
.section
get_statement:
    jsr require_program
    jsr chrget
    cmp #hash_code
    bne _selected
    jsr select_input_file
_selected:
    lda #kind_get
    ldx #<empty_value
    ldy #>empty_value
    jsr fill_variables
    jsr warn_of_extra
    lda channel
    bne _drop
    rts

; INPUT# file, variables
input_file_statement:
    jsr select_input_file
    jsr input_variables
_drop:
    jmp drop_channel

; Read "file," from the next character on, and take input from that file. Clobbers A, X and Y.
select_input_file:
    jsr next_byte
    jsr skip_comma
    stx channel

; CHKIN, raising its error as BASIC's.
checked_chkin:
    jsr chkin
    jmp check_io

; INPUT ["prompt";] variables
.section
input_statement:
    jsr chrget

; The same, with the character after the keyword in A.
input_from_text:
    cmp #quote_code
    bne input_variables
    jsr string_literal
    lda #semicolon_code     ; as on the original, no space may stand before it
    jsr skip_character
    jsr print_string

; Ask for a line and fill the variables from it. An empty answer leaves them as they are, but empty lines of a
; file are passed over.
input_variables:
    jsr require_program
    lda #comma_code
    sta input_buffer-1
_ask:
    jsr prompt_and_read
    lda channel
    beq _typed
    jsr readst
    and #status_read_timeout
    beq _from_file
    jsr drop_channel
_skip:
    jmp skip_statement
_from_file:
    lda input_buffer
    beq _ask
_typed:
    lda input_buffer
    beq _skip
    lda #kind_input
    jsr fill_variables

; Tell the user if part of an answer was not needed. Clobbers A, X and Y.
warn_of_extra:
    ldy #0
    lda (item_pointer),y
    beq _done
    lda channel
    bne _done
    `print extra_text
_done:
    rts

; Print "? " unless a file is in use, then as read_line.
.section at $ABF9
prompt_and_read:
    lda channel
    bne _read
    jsr print_question_mark
    jsr print_gap
_read:
    jmp read_line

; INPUT's complaints.
.section at $ACFC
extra_text:
    .byte "?EXTRA IGNORED", return_code, 0
redo_text:
    .byte "?REDO FROM START", return_code, 0

; Fill the variables listed in the text. In: A = the input kind; X/Y = the second text, just before an item.
; Out: item_pointer = just after the last item used. Clobbers A, X, Y and FAC.
.section
fill_variables:
    sta input_kind
    stx item_pointer
    sty item_pointer+1
_variable:
    jsr find_variable
    sta target
    sty target+1
    jsr swap_texts
    jsr chrgot
    bne _item
    jsr find_more_items
_item:
    bit value_type
    bpl _number
    jsr read_string_item
    jsr store_string
    jmp _stored
_number:
    jsr chrget
    jsr parse_number
    jsr store_number
_stored:
    jsr chrgot
    beq _good
    cmp #comma_code
    bne _bad
_good:
    jsr swap_texts
    jsr chrgot
    beq _done
    jsr skip_comma
    jmp _variable
_bad:
    jmp reject_item

; Exchange text_pointer and item_pointer. Clobbers A and X.
swap_texts:
    lda text_pointer
    ldx item_pointer
    sta item_pointer
    stx text_pointer
    lda text_pointer+1
    ldx item_pointer+1
    sta item_pointer+1
    stx text_pointer+1
_done:
    rts

; Make the next item the value, as a string. For GET that is the one character, whatever it is.
; Clobbers A, X and Y.
.section
read_string_item:
    bit input_kind
    bvs _character
    jsr chrget
    cmp #quote_code
    bne _unquoted
    jmp string_literal
_unquoted:
    ldy #$ff
_measure:
    iny
    lda (text_pointer),y
    beq _measured
    cmp #comma_code
    beq _measured
    cmp #colon_code
    bne _measure
    beq _measured
_character:
    lda #1
    jsr advance_text
    `current_character
    beq _measured
    iny
_measured:
    `copy_word text_pointer, string_address
    jsr advance_text_by_y
    jmp string_of_length

; The second text has run out: put it just before more items, from the next DATA, a new line of input or a key.
; Clobbers A, X and Y.
.section
find_more_items:
    bit input_kind
    bmi _statement
    bvs _key
    lda channel
    bne _ask
    jsr print_question_mark
_ask:
    jsr prompt_and_read
    jmp point_before_buffer
_key:
    jsr getin
    jsr check_io
    sta input_buffer
    lda #0
    sta input_buffer+1
    jmp point_before_buffer
_statement:
    jsr skip_statement
    `current_character
    bne _same_line
    ldy #2
    lda (text_pointer),y
    beq _out_of_data
    iny
    lda (text_pointer),y
    sta data_line
    iny
    lda (text_pointer),y
    sta data_line+1
    jsr advance_text_by_y
_same_line:
    jsr chrget
    cmp #token_data
    bne _statement
    rts
_out_of_data:
    ldx #error_out_of_data
    jmp raise_error

; An item did not end where it should. Only a user at the keyboard is given another try.
; Leaves the statement, and does not return to fill_variables.
.section
reject_item:
    bit input_kind
    bmi _data
    bvs _key
    pla                     ; leave the statement, not just fill_variables
    pla

; Complain of a typed item and put the text back at the start of the statement, or raise FILE DATA for a file's.
ask_again:
    ldx #error_file_data
    lda channel
    bne _raise
    `print redo_text
    jmp repeat_statement
_data:
    `copy_word data_line, current_line
    jmp syntax_error
_key:
    lda #direct_mode
    sta current_line+1
    ldx #error_syntax
_raise:
    jmp raise_error
