; The cursor: placing it, moving it and blinking it.
;
; The screen has 25 rows, and a logical line takes one or two of them. cursor_column counts from the start of the
; logical line and cursor_row is the row on the screen, so every move over the edge of a row changes both.

.alias blink_interval       20      ; in interrupts
.alias first_blink_delay    12      ; after a reset
.alias next_blink_delay     2       ; after a character

; Aim color_line at the colours of screen_line. Clobbers A.
.macro point_at_colors
    lda screen_line
    sta color_line
    lda screen_line+1
    and #3
    ora #>color_ram
    sta color_line+1
.macend

; SCREEN: the number of columns in X and of rows in Y.
.section at $e505
get_screen_size:
    ldx #screen_columns
    ldy #screen_rows
    rts

; PLOT: read (C set) or move (C clear) the cursor, with the row in X and the column in Y. Clobbers A.
.section at $e50a
access_cursor:
    bcs read_cursor
; The same, always moving.
move_cursor:
    sty cursor_column
    stx cursor_row
; The same, to the place in cursor_row and cursor_column.
place_and_read_cursor:
    jsr place_cursor
; The same, always reading.
read_cursor:
    ldx cursor_row
    ldy cursor_column
    rts

; Move the cursor to the top left. Clobbers A, X, Y.
.section at $e566
home_cursor:
    ldy #0
    sty cursor_row
    sty cursor_column
; Work out the cursor's logical line from cursor_row. Clobbers A, X, Y.
; cursor_column comes in as a column of that row, and leaves as a column of the line. C must not become set here:
; BASIC programs hand the flags from one PLOT to the next, and it would turn their moves into reads.
place_cursor:
    ldx cursor_row
; The same for row X, leaving cursor_row alone.
place_on_row:
    lda row_table,x
    bmi _at_start
    lda #screen_columns
    clc
    adc cursor_column
    sta cursor_column
    dex
    bpl place_on_row
_at_start:
    jsr point_at_row
    lda #screen_columns-1
_measure:
    inx
    ldy row_table,x
    bmi _measured
    clc
    adc #screen_columns
    jmp _measure
_measured:
    sta last_column
    jmp point_at_line_colors

; Aim color_line at the colours of screen_line. Clobbers A.
.section at $ea24
point_at_line_colors:
    `point_at_colors
    rts

; RETURN: end reverse, quote and insert mode and go to the start of the next logical line. Clobbers A, X, Y.
.section at $E870
start_new_line:
    lda #0
    sta reverse_flag
    sta quote_mode
    sta insert_count
; The same, leaving the modes alone.
go_to_next_line_start:
    lda #0
    sta cursor_column
; Go to the first row of the next logical line, scrolling if there is none. Clobbers A, X, Y.
go_to_next_line:
    lsr input_start_row             ; so that RETURN is unlikely to take this for the line on which input began
    ldx cursor_row
_next_row:
    inx
    cpx #screen_rows
    bne _on_screen
    jsr scroll_up
_on_screen:
    lda row_table,x
    bpl _next_row
; Go to row X, as place_cursor does.
go_to_row:
    stx cursor_row
    jmp place_cursor

; The cursor is about to leave column Y to the right: count the next row if that column ends one. Clobbers A.
.section
count_row_forwards:
    cpy #screen_columns-1
    beq _row_ends
    cpy #2*screen_columns-1
    bne _done
_row_ends:
    lda cursor_row
    cmp #screen_rows
    beq _done
    inc cursor_row
_done:
    rts

; Step past the character under the cursor, as if it had just been written. Clobbers A, X, Y.
.section at $e6b6
advance_cursor:
    ldy cursor_column
    jmp advance_over_edge

; Step past a character just written in column Y, which may end a row or the line. Clobbers A, X, Y.
; A line of one row grows to two; after a full line the cursor goes on to the next.
.section
advance_over_edge:
    ldx cursor_row
    jsr count_row_forwards
    inc cursor_column
    lda last_column
    cmp cursor_column
    bcs _done
    cmp #2*screen_columns-1
    beq _line_is_full
    lda push_rows_down
    bne _push
    jmp take_over_row
_push:
    jmp open_row_below
_line_is_full:
    dec cursor_row
    jmp go_to_next_line_start
_done:
    rts

; Right a column, or on to the next line. In: Y = the cursor's column. Clobbers A, X, Y.
.section
cursor_right:
    jsr count_row_forwards
    inc cursor_column
    cpy last_column
    bcs _past_end
    rts
_past_end:
    dec cursor_row
    jmp go_to_next_line_start

; Down a row, scrolling at the bottom. In: Y = the cursor's column. Clobbers A, X, Y.
.section
cursor_down:
    tya
    clc
    adc #screen_columns
    cmp last_column
    beq _same_line
    bcs _next_line
_same_line:
    sta cursor_column
    inc cursor_row
    rts
_next_line:
    tya
_within_row:
    sta cursor_column
    sbc #screen_columns
    bcs _within_row
    jmp go_to_next_line

; Up a row, except at the top. In: Y = the cursor's column. Clobbers A, X, Y.
.section
cursor_up:
    lda cursor_row
    beq _done
    dec cursor_row
    tya
    sec
    sbc #screen_columns
    bcc _previous_line
    sta cursor_column
_done:
    rts
_previous_line:
    jmp place_cursor

; Left a column, or back to the end of the line above. In and out: Y = the cursor's column.
; Sets C unless the cursor was at the top left and could not move. Clobbers A, X.
.section
cursor_left:
    tya
    beq _previous_line
    cpy #screen_columns
    bne _step
    dec cursor_row
_step:
    dey
_moved:
    sty cursor_column
    sec
    rts
_previous_line:
    clc
    lda cursor_row
    beq _done
    dec cursor_row
    jsr place_cursor
    ldy last_column
    jmp _moved
_done:
    rts

; Reverse the cell under the cursor and give it the text colour, or change it back. Clobbers A, X, Y.
.section
blink_cursor:
    lda #blink_interval
    sta blink_countdown
    jsr point_at_line_colors
    ldy cursor_column
    ldx color_under_cursor
    lsr cursor_lit
    bcs _flip
    inc cursor_lit
    lda (color_line),y
    sta color_under_cursor
    lda (screen_line),y
    sta code_under_cursor
    ldx text_color
_flip:
    lda (screen_line),y
    eor #reverse_bit
    jmp store_cell

; Put screen code A in colour X under the cursor, and have the next blink come soon. Clobbers A, Y.
.section at $ea13
put_cell:
    pha
    lda #next_blink_delay
    sta blink_countdown
    jsr point_at_line_colors
    pla
; The same without touching the blink; color_line must be right already.
store_cell:
    ldy cursor_column
    sta (screen_line),y
    txa
    sta (color_line),y
    rts
