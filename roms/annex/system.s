; Parts of the KERNAL's start and of its editor, as programs enter them.

; Set the RAM vectors from the table at X/Y. Clobbers A, Y.
.section
set_vectors:
    clc
    jmp exchange_vectors

; Make A the text colour, hide the cursor and clear the screen. Clobbers A, X, Y.
.section
clear_in_color:
    sta text_color
; The same, leaving the colour alone.
clear_without_cursor:
    lda #first_blink_delay
    sta cursor_hidden
    sta blink_countdown
    jmp clear_screen

; Enter or leave quote mode if A is a quote. Keeps A, X and Y.
.section
note_quote:
    cmp #quote_code
    bne do_nothing
    jmp toggle_quote_mode
do_nothing:
    rts

; Put the text colour in column Y of color_line. Clobbers A.
.section
store_text_color:
    lda text_color
    sta (color_line),y
    rts

; The tape buffer's address in X/Y. C is set unless it is in the stack or below.
.section
find_tape_buffer:
    ldx tape_buffer_pointer
    ldy tape_buffer_pointer+1
    cpy #2
    rts

; Make the tape buffer the block from save_address up to end_address. Clobbers A, X, Y.
.section
select_tape_buffer:
    jsr find_tape_buffer
    stx save_address
    sty save_address+1
    txa
    clc
    adc #tape_buffer_size
    sta end_address
    tya
    adc #0
    sta end_address+1
    rts
