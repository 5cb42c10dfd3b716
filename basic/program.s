; The program in memory: finding lines, linking them, NEW and CLR, and making room.

; Find the line whose number is in wanted_line, from the start of the program.
; Out: `found` = that line, with C set; or the next higher line or the program's end, with C clear.
; Clobbers A, X and Y.
.section
find_line:
    lda program_start
    ldx program_start+1

; The same from the line at A/X.
find_line_from:
    sta found
    stx found+1
    `spend_y pace_line_passed
    iny
    lda (found),y
    beq _missing
    tax
    ldy #3
    lda (found),y
    cmp wanted_line+1
    bcc _lower
    bne _missing
    dey
    lda (found),y
    cmp wanted_line
    bcs _reached
_lower:
    ldy #0
    lda (found),y
    bcc find_line_from      ; always
_reached:
    beq _done
_missing:
    clc
_done:
    rts

; Point each line's link at the next line. A link whose high byte is zero ends the program.
; Out: `pointer` = that last link, with its low byte in X too, where the usual recipe for undoing NEW looks for it.
; Clobbers A and Y.
.section at $A533
relink:
    ldx program_start
    lda program_start+1
_line:
    stx pointer
    sta pointer+1
    ldy #1
    lda (pointer),y
    beq _done
    ldy #line_header_size
_character:
    iny
    lda (pointer),y
    bne _character
    tya
    sec
    adc pointer
    tax
    ldy #0
    sta (pointer),y
    tya
    iny
    adc pointer+1
    sta (pointer),y
    bcc _line               ; always
_done:
    rts

; NEW
.section at $A63F
new_statement:
    jsr chrget

; The same, with CHRGET's flags for what follows. If anything does, nothing is done, and that is a syntax error.
new_if_alone:
    bne _refused

; The same, whatever follows.
new_regardless:
    jmp erase_program
_refused:
    rts

; Empty the program, then as restart_program.
.section
erase_program:
    lda #0
    tay
    sta (program_start),y
    iny
    sta (program_start),y
    tya
    sec                     ; two bytes on
    adc program_start
    sta variables_start
    lda program_start+1
    adc #0
    sta variables_start+1
    jmp restart_program

; Relink, then as restart_program.
.section at $A656
restart_and_relink:
    jsr relink

; Put the text at the program's start, then as clear_variables.
restart_program:
    jsr rewind_text
    ldx #0

; CLR, with CHRGET's flags for what follows, as for new_if_alone.
clear_if_alone:
    bne _refused

; Forget the files, then as forget_variables.
clear_variables:
    jsr clall

; The same, but leave the files open.
clear_but_files:
    jmp forget_variables
_refused:
    rts

; CLR
clr_statement:
    jsr chrget
    jmp clear_if_alone

; Forget the variables and the strings, then as restore_and_reset.
.section
forget_variables:
    ldx #1
_empty:
    lda memory_top,x
    sta strings_start,x
    lda variables_start,x
    sta arrays_start,x
    sta arrays_end,x
    dex
    bpl _empty

; RESTORE, then as reset_stack.
restore_and_reset:
    jsr rewind_data

; Forget every FOR, GOSUB and temporary string, and the place for CONT. Returns to its caller all the same.
; Clobbers A, X and Y.
reset_stack:
    ldx #temporaries
    stx next_temporary
    ldx #temporaries-descriptor_size
    stx last_temporary
    pla
    tay
    pla
    ldx #empty_stack
    txs
    pha
    tya
    pha
    lda #<stack_leftover
    sta cpu_stack+empty_stack+1     ; no frame starts with this, so a search for one ends here
    lda #>stack_leftover
    sta cpu_stack+empty_stack+2
    lda #0
    sta statement_start+1
    sta lookup_mode
    rts

; Raise OUT OF MEMORY unless the stack has room for A more words, as machine code asks before it pushes a frame.
; Clobbers A, X and `pointer`.
.section
require_stack_room:
    asl
    adc #stack_reserve
    bcs _full
    sta pointer
    tsx
    cpx pointer
    bcs _enough
_full:
    jmp out_of_memory
_enough:
    rts

; Make sure that the arrays can grow by A bytes, collecting garbage if need be.
; Out: move_target_end = their new end. Clobbers A, X and Y.
.section at $A400
room_after_arrays:
    ldy arrays_end+1
    clc
    adc arrays_end
    bcc room_up_to
    iny

; The same up to address A/Y.
room_up_to:
    jsr _fits
    bcc _done
    pha
    tya
    pha
    jsr collect_garbage
    pla
    tay
    pla
    jsr _fits
    bcc _done
    jmp out_of_memory
_fits:
    sta move_target_end
    sty move_target_end+1
    cpy strings_start+1
    bne _done
    cmp strings_start
_done:
    rts

; Move everything from `found` to the end of the arrays up, so that it ends at move_target_end. Clobbers A, X and Y.
.section
open_gap:
    ldx #1
_end:
    lda arrays_end,x
    sta move_source_end,x
    lda move_target_end,x
    sta arrays_end,x
    dex
    bpl _end

; Copy the block from move_source up to move_source_end so that it ends at move_target_end, last byte first.
; Clobbers A, X, Y and the two ends.
move_block:
    sec
    lda move_source_end
    sbc move_source
    tay
    lda move_source_end+1
    sbc move_source+1
    pha
    ldx #move_source_end
    jsr _lower
    ldx #move_target_end
    jsr _lower
    pla
    tax
    inx
    tya
    beq _whole_pages
    jmp move_pages
_whole_pages:
    jmp move_lower_pages

; Take Y from the 16-bit cell at X.
_lower:
    tya
    eor #$ff
    sec
    adc 0,x
    sta 0,x
    bcs _done
    dec 1,x
_done:
    rts

.section at $A3E8
_byte:
    lda (move_source_end),y
    sta (move_target_end),y

; Copy Y bytes (0 for 256) from move_source_end to move_target_end, then the X-1 whole pages below them.
; Clobbers A, X, Y and the two ends.
move_pages:
    dey
    bne _byte
    lda (move_source_end),y
    sta (move_target_end),y

; The same for the whole pages alone.
move_lower_pages:
    dec move_source_end+1
    dec move_target_end+1
    dex
    bne move_pages
    rts
