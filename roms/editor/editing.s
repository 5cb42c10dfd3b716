; DEL and INST. Both work within the cursor's logical line, and move colours with their characters.

; DEL: remove the character left of the cursor, which is in column Y, and close the gap. Clobbers A, X, Y.
; At the start of a line that is the last character of the line above.
.section
delete_character:
    jsr cursor_left
    bcc _done
    jsr point_at_line_colors
    cpy last_column
    beq _blank
_close_gap:
    iny
    lda (color_line),y
    tax
    lda (screen_line),y
    dey
    sta (screen_line),y
    txa
    sta (color_line),y
    iny
    cpy last_column
    bne _close_gap
    beq _blank                      ; always

; INST: open a gap at the cursor. A line of one row grows if it must; a full line stays as it is. Clobbers A, X, Y.
insert_blank:
    cpy last_column
    beq _needs_room
    ldy last_column
    lda (screen_line),y
    cmp #blank_code
    beq _has_room
_needs_room:
    cpy #2*screen_columns-1
    beq _done
    jsr open_row
_has_room:
    inc insert_count
    jsr point_at_line_colors
    ldy last_column
_open_gap:
    dey
    lda (color_line),y
    tax
    lda (screen_line),y
    iny
    sta (screen_line),y
    txa
    sta (color_line),y
    dey
    cpy cursor_column
    bne _open_gap
_blank:
    lda #blank_code
    sta (screen_line),y
    lda text_color
    sta (color_line),y
_done:
    rts
