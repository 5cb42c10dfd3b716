; The keyboard: scanning the matrix, key repeat, the buffer and what each key stands for.
; A key's matrix code is eight times its row (a bit of cia1_port_a) plus its column (a bit of cia1_port_b).

.alias no_key               64      ; as a matrix code
.alias no_character         $ff     ; in a key table
.alias first_repeat_delay   16      ; in scans
.alias repeat_interval      4

; SCNKEY: find the keys that are down and put a new or repeating one into the buffer. Clobbers A, X, Y.
; Of several keys, the one with the highest code counts.
.section at $ea87
scan_keyboard:
    ldy #no_key
    sty current_key
    lda #0
    sta shift_keys
    sta cia1_port_a                 ; all rows at once
    ldx cia1_port_b
    inx
    bne _some_key
    lda #no_character
    jmp accept_key
_some_key:
    tay                             ; Y is the matrix code
    lda #%11111110
_next_row:
    sta cia1_port_a
    pha
    `spend_x 115                    ; pace, and time for the lines to settle
    lda cia1_port_b
    eor #$ff
    beq _row_done
    jsr note_keys_of_row
_row_done:
    tya
    ora #7
    tay
    iny
    pla
    sec
    rol
    bcs _next_row
    lda #<plain_keys
    sta key_table_pointer
    lda #>plain_keys
    sta key_table_pointer+1
    jmp (decode_key_vector)

; Note the keys whose bits are set in A, the first of them having matrix code Y, in shift_keys and current_key.
; Leaves Y on the last of them. Clobbers A, X.
.section
note_keys_of_row:
    lsr
    bcc _next
    pha
    lda plain_keys,y
    cmp #stop_code
    beq _character
    cmp #modifier_control+1
    bcs _character
    ora shift_keys
    sta shift_keys
    bcc _noted                      ; always
_character:
    sty current_key
_noted:
    pla
    beq _done
_next:
    iny
    bne note_keys_of_row            ; always
_done:
    rts

; Finish a scan: look current_key up in the table that shift_keys selects. Clobbers A, X, Y.
; SHIFT with the Commodore key switches the character set instead, once each time they are pressed.
.section at $eb48
decode_key:
    ldx shift_keys
    cpx #modifier_shift|modifier_commodore
    beq _switch_charset
    bcc _choose
    ldx #3                          ; CTRL outranks the other two
_choose:
    lda key_tables_low,x
    sta key_table_pointer
    lda key_tables_high,x
    sta key_table_pointer+1
    jmp look_up_key
_switch_charset:
    cpx previous_shift_keys
    beq _no_character
    bit charset_locked
    bmi _no_character
    lda vic_memory
    eor #lower_case_bit
    sta vic_memory
_no_character:
    lda #no_character
    jmp accept_key

; The address of each key table, by shift_keys. The last is for CTRL with or without the others.
.section
key_tables_low:
    .byte <plain_keys, <shifted_keys, <commodore_keys, <control_keys

.section
key_tables_high:
    .byte >plain_keys, >shifted_keys, >commodore_keys, >control_keys

; Finish a scan with the table at key_table_pointer: the way back for programs that bring their own. Clobbers A, X, Y.
.section at $eae0
look_up_key:
    ldy current_key
    lda (key_table_pointer),y
; Finish a scan that found character A: buffer it if its key is new or is due to repeat. Clobbers A, X, Y.
accept_key:
    ldx shift_keys
    stx previous_shift_keys
    ldy current_key
    cpy previous_key
    sty previous_key
    bne _new_key
    cmp #no_character
    beq end_scan
    jsr time_repeat
    beq _buffer
    bne end_scan                    ; always
_new_key:
    ldx #first_repeat_delay
    stx repeat_delay
    cmp #no_character
    beq end_scan
_buffer:
    ldx key_count
    cpx key_buffer_size
    bcs end_scan
    sta key_buffer,x
    inc key_count
; Finish a scan without taking a key. Clobbers A.
end_scan:
    lda #stop_key_row
    sta cia1_port_a
    rts

; Count a scan for which the key of character A stayed down, and set Z if it repeats now. Keeps A; clobbers X.
; It never repeats into a buffer that still holds a key.
.section
time_repeat:
    bit repeat_mode
    bmi _repeats
    bvs _not_now
    tax
    and #$7f                        ; with or without SHIFT
    cmp #blank_code
    beq _repeats_by_default
    cmp #delete_code
    beq _repeats_by_default
    cmp #down_code
    beq _repeats_by_default
    cmp #right_code
    bne _not_now
_repeats_by_default:
    txa
_repeats:
    ldx repeat_delay
    beq _started
    dec repeat_delay
    bne _not_now
_started:
    dec repeat_countdown
    bne _not_now
    ldx #repeat_interval
    stx repeat_countdown
    ldx key_count
    rts
_not_now:
    ldx #1
    rts

; Take the oldest key from the buffer, which must hold one, into A and Y. Call with interrupts off.
; Sets N and Z by the key, clears C, enables interrupts and clobbers X.
.section at $e5b4
take_key:
    ldy key_buffer
    ldx #0
_move_up:
    inx
    lda key_buffer,x
    sta key_buffer-1,x
    cpx key_count
    bne _move_up
    dec key_count
    cli
    clc
    tya
    rts

; The character of each matrix code, a keyboard row to a line, and then that of no_key. Programs PEEK these.
.section at $eb81
plain_keys:
    .byte delete_code, return_code, right_code, 136, 133, 134, 135, down_code   ; between them F7, F1, F3, F5
    .byte "3WA4ZSE", modifier_shift
    .byte "5RD6CFTX"
    .byte "7YG8BHUV"
    .byte "9IJ0MKON"
    .byte "+PL-.:@,"
    .byte 92, "*;", home_code, modifier_shift, "=", 94, "/"                     ; pound and up arrow
    .byte "1", 95, modifier_control, "2 ", modifier_commodore, "Q", stop_code   ; left arrow
    .byte no_character
shifted_keys:
    .byte insert_code, shift_return_code, left_code, 140, 137, 138, 139, up_code
    .byte "#", 215, 193, "$", 218, 211, 197, modifier_shift
    .byte "%", 210, 196, "&", 195, 198, 212, 216
    .byte "'", 217, 199, "(", 194, 200, 213, 214
    .byte ")", 201, 202, "0", 205, 203, 207, 206
    .byte 219, 208, 204, 221, ">", "[", 186, "<"
    .byte 169, 192, "]", clear_code, modifier_shift, "=", 222, "?"
    .byte "!", 95, modifier_control, quote_code, 160, modifier_commodore, 209, run_code
    .byte no_character
commodore_keys:
    .byte insert_code, shift_return_code, left_code, 140, 137, 138, 139, up_code
    .byte 150, 179, 176, 151, 173, 174, 177, modifier_shift
    .byte 152, 178, 172, 153, 188, 187, 163, 189
    .byte 154, 183, 165, 155, 191, 180, 184, 190
    .byte ")", 162, 181, "0", 167, 161, 185, 170
    .byte 166, 175, 182, 220, ">", "[", 164, "<"
    .byte 168, 223, "]", clear_code, modifier_shift, "=", 222, "?"
    .byte 129, 95, modifier_control, 149, 160, modifier_commodore, 171, run_code
    .byte no_character

; The same with CTRL.
.section at $ec78
control_keys:
    .byte $ff, $ff, $ff, $ff, $ff, $ff, $ff, $ff
    .byte  28,  23,   1, 159,  26,  19,   5, $ff
    .byte 156,  18,   4,  30,   3,   6,  20,  24
    .byte  31,  25,   7, 158,   2,   8,  21,  22
    .byte  18,   9,  10, 146,  13,  11,  15,  14
    .byte $ff,  16,  12, $ff, $ff,  27,   0, $ff
    .byte  28, $ff,  29, $ff, $ff,  31,  30, $ff
    .byte 144,   6, $ff,   5, $ff, $ff,  17, $ff
    .byte no_character
