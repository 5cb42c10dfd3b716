; Opening and closing RS-232, with nothing plugged into the user port. What is written goes nowhere and nothing
; arrives, which io/channels.s sees to. The two buffers are taken from the top of RAM as on the original, because
; programs count on the memory and on the CLR that BASIC does then.

.alias rs232_outputs    %00000110   ; RTS and DTR, in cia2_port_b
.alias rs232_transmit   %00000100   ; in cia2_port_a

; OPEN, for any device. For RS-232 it returns C set and A = ram_top_moved. Clobbers X, Y.
.section
open_any_file:
    lda device_number
    cmp #rs232_device
    beq _rs232
    jmp open_file
_rs232:
    jsr enter_file
    bcs _failed
    jsr reset_user_port
    sty rs232_status
_setting:
    cpy file_name_length
    beq _settings_read
    lda (file_name_pointer),y
    sta rs232_control,y
    iny
    cpy #4
    bne _setting
_settings_read:
    lda rs232_control           ; bits 5 and 6 shorten the word from eight bits
    asl
    rol
    rol
    rol
    and #3
    eor #$ff
    sec
    adc #9
    sta rs232_bit_count
    lda rs232_input_end
    sta rs232_input_start
    lda rs232_output_end
    sta rs232_output_start
    ldx #0
_buffer:
    lda rs232_buffers+1,x
    bne _taken
    dec ram_top+1
    lda ram_top+1
    sta rs232_buffers+1,x
    lda ram_top
    sta rs232_buffers,x
_taken:
    inx
    inx
    cpx #4
    bne _buffer
; Tell the caller that the end of RAM, in X/Y, has moved.
report_ram_top:
    sec
    lda #ram_top_moved
    jmp access_ram_top
_failed:
    rts

; CLOSE file A, on any device. For RS-232 it returns as open_any_file does.
.section
close_any_file:
    jsr find_file
    bcc _close
    lda file_devices,x
    cmp #rs232_device
    beq _rs232
    lda file_numbers,x
_close:
    jmp close_file
_rs232:
    lda file_numbers,x
    jsr close_file
    jsr reset_user_port
    ldx #2
_buffer:
    lda rs232_buffers+1,x
    beq _free
    inc ram_top+1
    sty rs232_buffers+1,x
_free:
    dex
    dex
    bpl _buffer
    jmp report_ram_top

; Switch CIA 2's interrupts off and put the RS-232 lines at rest. Leaves Y = 0; clobbers A.
.section
reset_user_port:
    lda #disable_interrupts
    sta cia2_interrupts
    lda #rs232_outputs
    sta cia2_direction_b
    sta cia2_port_b
    lda #rs232_transmit
    jsr pull_lines
    ldy #0
    sty rs232_interrupts
    rts

; Set rs232_bit_time to twice rs232_speed, plus 200 cycles.
; In: A and C = the low byte of rs232_speed, shifted left already. Clobbers A, X, Y.
.section
set_bit_time:
    tax
    lda rs232_speed+1
    rol
    tay
    txa
    adc #200
    sta rs232_bit_time
    bcc _stored
    iny
_stored:
    sty rs232_bit_time+1
    rts
