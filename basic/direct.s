; Direct mode: read a typed line, then run it or put it in the program.

.alias progress_messages $80
.alias line_header_size  4      ; the link and the number

; Print the prompt and take commands. None of these entries returns.
.section at $A474
ready:
    `print ready_text

; The same without the prompt.
ready_without_prompt:
    lda #progress_messages
    jsr setmsg

; Take the next command, by way of the vector that extensions take over.
next_command:
    jmp (command_vector)

; The default of the command vector. Does not return.
read_command:
    jsr read_line

; Act on the line in the input buffer. In: X/Y = the address just before it. Does not return.
take_command:
    stx text_pointer
    sty text_pointer+1
    jsr chrget
    tax
    beq next_command
    ldx #direct_mode
    stx current_line+1
    bcc take_numbered_line

; Tokenise the input buffer and run it. Does not return.
run_typed_line:
    jsr call_tokeniser
    jmp (statement_vector)

; The same for a line with a number. In: its first digit in A, with CHRGET's flags.
take_numbered_line:
    jsr read_line_number

; The same, with the number in wanted_line.
store_typed_line:
    jsr call_tokeniser

; Replace or delete the line whose number is in wanted_line. In: the input buffer and Y, as tokenise leaves them.
; Does not return.
store_line:
    sty item_count
    jsr find_line
    bcc _deleted
    jsr delete_line
_deleted:
    jsr restart_and_relink
    lda input_buffer
    beq next_command
    jsr insert_line

; Do CLR, relink the program, and take the next command. Does not return.
restart_and_take_command:
    jsr restart_and_relink
    jmp (command_vector)

; Read a line from the current input into the input buffer, and end it with a zero.
; Out: X/Y = the address just before the buffer. Clobbers A.
.section
read_line:
    ldx #0
_next:
    jsr chrin
    jsr check_io
    cmp #return_code
    beq end_input_line
    sta input_buffer,x
    inx
    cpx #input_buffer_size
    bcc _next
    jmp string_too_long

; The same, with X characters in the buffer.
end_input_line:
    lda #0
    sta input_buffer,x
    lda channel
    bne _done
    jsr print_return
_done:
    ldx #<[input_buffer-1]
    ldy #>[input_buffer-1]
    rts

; Close the program up over the line at `found`. Clobbers A, X and Y.
.section
delete_line:
    ldy #0
    lda (found),y
    sta pointer
    iny
    lda (found),y
    sta pointer+1
    sec                     ; X and item_pointer+1 count the bytes that follow the line, and one more
    lda variables_start
    sbc pointer
    tax
    lda variables_start+1
    sbc pointer+1
    sta item_pointer+1
    inx
    dey
    beq _count              ; always
_byte:
    lda (pointer),y
    sta (found),y
    iny
    bne _count
    inc pointer+1
    inc found+1
_count:
    dex
    bne _byte
    dec item_pointer+1
    bpl _byte
    tya
    `add_to found
    `copy_word found, variables_start
    rts

; Put the line in the input buffer into the program, which has no line of that number and no variables.
; In: wanted_line; item_count = the line's size with its header and its zero. Clobbers A, X and Y.
.section
insert_line:
    lda item_count
    jsr room_after_arrays
    jsr find_line
    jsr open_gap
    `copy_word arrays_end, variables_start
    `copy_word wanted_line, input_buffer-2      ; the header goes just before the buffer, above the empty stack
    ldy item_count
    sty input_buffer-3      ; any link will do for now, unless its high byte is zero
_copy:
    dey
    lda input_buffer-line_header_size,y
    sta (found),y
    tya
    bne _copy
    rts
