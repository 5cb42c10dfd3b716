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
.alias reverse_off_code     146
.alias clear_code           147
.alias insert_code          148
.alias left_code            157
.alias pi_graphic_code      222
.alias pi_code              255

.alias reverse_bit          $80     ; of a screen code
.alias lower_case_bit       $02     ; of vic_memory

; A control code and its routine, which gets the code in A and the cursor's column in Y, with Z to match.
.macro control_action
    .byte _1
    .word _2-1
.macend

; Show the character in A at the cursor, or obey it if it is a control code.
; Keeps A, X and Y, clears C and enables interrupts.
;
;   PETSCII       $20-$3F  $40-$5F  $60-$7F  $A0-$BF  $C0-$DF  $E0-$FE  $FF
;   screen code   $20-$3F  $00-$1F  $40-$5F  $60-$7F  $40-$5F  $60-$7E  $5E
.section at $e716
write_to_screen:
    sta editor_byte
    pha
    txa
    pha
    tya
    pha
    ldx #0
    stx reading_screen
    lda editor_byte
    bmi _shifted
    cmp #$40
    bcs _letter
    cmp #blank_code
    bcc _control
    cmp #quote_code
    bne _show
    jsr toggle_quote_mode
    bne _show                       ; always
_shifted:
    cmp #$a0
    bcc _control
    cmp #pi_code
    bne _graphic
    lda #pi_graphic_code
_graphic:
    and #$3f
    ora #$40
    bne _show                       ; always
_control:
    jsr obey_control_code
    bcc _finish
    lda editor_byte                 ; it shows as a reversed letter or, if shifted, a reversed graphic
    bpl _show_reversed
    ora #$40
    bne _show_reversed              ; always
_letter:
    eor #$40
    cmp #$20
    bcc _show
    adc #$1f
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
    lda #2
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
    `spend_x 100                    ; pace
_finish:
    lda insert_count
    beq _restore
    lsr quote_mode                  ; a quote typed into an inserted gap does not count
_restore:
    pla
    tay
    pla
    tax
    pla
    clc
    cli
    rts
_at_edge:
    jsr advance_over_edge
    jmp _finish

; Enter or leave quote mode. Returns with a quote in A, and Z clear.
.section
toggle_quote_mode:
    lda #1
    eor quote_mode
    sta quote_mode
    lda #quote_code
    rts

; Carry out control code A and clear C, or set C if it is to be shown instead. Clobbers A, X, Y.
; Inside quotes only RETURN and DEL act; in an inserted gap only RETURN and, outside quotes, INST.
.section
obey_control_code:
    ldx #0
    cmp #return_code
    beq _found
    cmp #shift_return_code
    beq _found
    cmp #insert_code
    beq _unless_quoted
    ldy insert_count
    bne _show
    cmp #delete_code
    beq _search
_unless_quoted:
    ldy quote_mode
    bne _show
_search:
    inx
    inx
    inx
    ldy control_actions,x
    beq _other
    cmp control_actions,x
    bne _search
_found:
    jsr _act
    clc
    rts
_other:
    jsr choose_color
    clc
    rts
_show:
    sec
    rts
_act:
    lda control_actions+2,x
    pha
    lda control_actions+1,x
    pha
    lda editor_byte
    ldy cursor_column
    rts

.section
control_actions:
    `control_action return_code, start_new_line
    `control_action right_code, cursor_right
    `control_action down_code, cursor_down
    `control_action reverse_on_code, reverse_on
    `control_action left_code, cursor_left
    `control_action reverse_off_code, reverse_off
    `control_action home_code, home_cursor
    `control_action up_code, cursor_up
    `control_action delete_code, delete_character
    `control_action insert_code, insert_blank
    `control_action clear_code, clear_screen
    `control_action lower_case_code, use_lower_case
    `control_action upper_case_code, use_upper_case
    `control_action lock_charset_code, lock_charset
    `control_action unlock_charset_code, unlock_charset
    .byte 0

.section
reverse_off:
    lda #0
reverse_on:
    sta reverse_flag
    rts

.section
use_lower_case:
    lda #lower_case_bit
    ora vic_memory
    bne _set                        ; always
use_upper_case:
    lda #$ff-lower_case_bit
    and vic_memory
_set:
    sta vic_memory
    rts

.section
lock_charset:
    lda #$80
    ora charset_locked
    bne _set                        ; always
unlock_charset:
    lda #$7f
    and charset_locked
_set:
    sta charset_locked
    rts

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

.section at $e8da
color_codes:
    .byte 144, 5, 28, 159, 156, 30, 31, 158, 129, 149, 150, 151, 152, 153, 154, 155
