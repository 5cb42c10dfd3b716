; Writing to the screen: characters, and what each control code does.

.alias stop_code            3
.alias lock_charset_code    8
.alias unlock_charset_code  9
.alias return_code          13
.alias lower_case_code      14
.alias down_code            17
.alias reverse_on_code      18
.alias home_code            19
.alias delete_code          20
.alias right_code           29
.alias blank_code           32      ; these two are their own screen codes
.alias quote_code           34
.alias run_code             131
.alias shift_return_code    141
.alias upper_case_code      142
.alias up_code              145
.alias clear_code           147
.alias insert_code          148
.alias left_code            157
.alias pi_graphic_code      222
.alias pi_code              255

.alias reverse_bit          $80     ; of a screen code
.alias lower_case_bit       $02     ; of vic_memory

; Show the character in A at the cursor, or obey it if it is a control code.
; Keeps A, X and Y, clears C and enables interrupts.
;
;   PETSCII       $20-$3F  $40-$5F  $60-$7F  $A0-$BF  $C0-$DF  $E0-$FE  $FF
;   screen code   $20-$3F  $00-$1F  $40-$5F  $60-$7F  $40-$5F  $60-$7E  $5E
.section at $e716
write_to_screen:
    sta editor_byte
    `push_registers
    ldx #0
    stx reading_screen
    lda editor_byte
    bmi _shifted
    cmp #$40
    bcs _letter
    cmp #blank_code
    bcc _control_code
    cmp #quote_code
    bne _show
    jsr toggle_quote_mode
    bne _show                       ; always
_shifted:
    cmp #$a0
    bcc _control_code
    cmp #pi_code
    bne _graphic
    lda #pi_graphic_code
_graphic:
    and #$3f
    ora #$40
    bne _show                       ; always
; Do as for RETURN, then as finish_writing.
start_new_line_and_finish:
    jsr start_new_line
    jmp finish_writing
_control_code:
    and #$7f                        ; with or without SHIFT
    cmp #return_code
    beq start_new_line_and_finish
    ldx quote_mode
    bne _literal
    ldx insert_count
    bne _literal
_obey:
    jsr obey_control_code
    jmp finish_writing
_literal:
    ldx insert_count                ; the code shows as a reversed letter or, if shifted, a reversed graphic,
    ldy editor_byte                 ; but DEL acts outside an inserted gap, and INST outside quotes
    bpl _unshifted
    ldx quote_mode
_unshifted:
    cmp #delete_code
    bne _shown
    cpx #0
    beq _obey
_shown:
    tya
    bpl _show_reversed
    ora #$40
    bne _show_reversed              ; always
_letter:
    eor #$40
    cmp #$20
    bcc _show
    adc #$20-1                      ; C is set
_show:
    ldx reverse_flag
    beq _store
_show_reversed:
    ora #reverse_bit
_store:
    ldy cursor_column
    sta (screen_line),y
    `point_at_colors
    lda text_color
    sta (color_line),y
    lda #next_blink_delay
    sta blink_countdown
    lda insert_count
    beq _advance
    dec insert_count
_advance:
    cpy last_column
    bcs _at_edge
    cpy #screen_columns-1
    beq _at_edge
    cpy #2*screen_columns-1
    beq _at_edge
    inc cursor_column
    `spend_x 105                    ; pace
; Return from write_to_screen, with Y, X and A on the stack.
finish_writing:
    lda insert_count
    beq _restore
    lsr quote_mode                  ; a quote typed into an inserted gap does not count
_restore:
    `pull_registers
    clc
    cli
    rts
_at_edge:
    `spend_x 60                     ; pace
    jsr advance_over_edge
    jmp finish_writing

; Enter or leave quote mode. Returns with a quote in A, and Z clear.
.section
toggle_quote_mode:
    lda #1
    eor quote_mode
    sta quote_mode
; Return with a quote in A.
return_quote:
    lda #quote_code
    rts

; Carry out the control code in editor_byte, other than RETURN. A is the same without SHIFT. Clobbers A, X, Y.
; The commonest codes come in pairs, with and without SHIFT. Their routines get the cursor's column in Y.
.section
obey_control_code:
    ldx #_routines-_codes-1
_search:
    cmp _codes,x
    beq _found
    dex
    bpl _search
    jmp obey_setting_code
_found:
    lda editor_byte
    asl
    txa
    rol
    asl
    tax
    lda _routines+1,x
    pha
    lda _routines,x
    pha
    ldy cursor_column
    rts
_codes:
    .byte delete_code, home_code, reverse_on_code, right_code, down_code
_routines:                          ; less one, for RTS
    .word delete_character-1, insert_blank-1
    .word home_key-1, clear_screen-1
    .word reverse_on-1, reverse_off-1
    .word cursor_right-1, cursor_left-1
    .word cursor_down-1, cursor_up-1

; HOME. Clobbers A, X, Y.
.section
home_key:
    `spend_x 165                    ; pace
    jmp home_cursor

; RVS ON and RVS OFF. They clobber A and X.
.section
reverse_on:
    lda #reverse_on_code
    bne _set                        ; always
reverse_off:
    lda #0
_set:
    sta reverse_flag
    `spend_x 155                    ; pace
    rts

; Carry out the code in editor_byte if it picks a colour or a character set, or locks the set. Clobbers A, X.
.section
obey_setting_code:
    lda editor_byte
    cmp #lower_case_code
    beq _lower_case
    cmp #upper_case_code
    beq _upper_case
    cmp #lock_charset_code
    beq _lock
    cmp #unlock_charset_code
    beq _unlock
    jmp choose_color
_lower_case:
    lda #lower_case_bit
    ora vic_memory
    bne _set_charset                ; always
_upper_case:
    lda #$ff-lower_case_bit
    and vic_memory
_set_charset:
    sta vic_memory
_paced:
    `spend_x 140                    ; pace
    rts
_unlock:
    clc                             ; for locking, the comparison has set it
_lock:
    php
    asl charset_locked
    plp
    ror charset_locked
    jmp _paced

; If A is the code of a colour, make that the text colour. Keeps A and Y; X is the colour, or $FF.
.section at $e8cb
choose_color:
    ldx #16
_next:
    dex
    bmi _done
    cmp color_codes,x
    bne _next
    stx text_color
_done:
    rts

; The PETSCII code that picks each colour.
.section at $e8da
color_codes:
    .byte 144, 5, 28, 159, 156, 30, 31, 158, 129, 149, 150, 151, 152, 153, 154, 155
