; LOAD from tape, and the parts of it that turbo loaders call. c64emu/formats/tap.py describes the format.
; Pulses are timed by polling, with interrupts off. A block's second copy is read only if its first is faulty.

.alias tape_flag            $10     ; in cia1_interrupts: a pulse has ended
.alias tape_timer_start     $03fc   ; cycles
.alias long_pulse           110     ; time_pulse gives less than this for a pulse of over 600 cycles
.alias screen_on            $10     ; in vic_control_1
.alias status_checksum      $20
.alias countdown_length     9
.alias first_copy           $80     ; in the bytes that count down to a block

; A header block. Its first byte is its type, which is 1 for a program that may load anywhere.
.alias data_block           2
.alias absolute_header      3
.alias end_of_tape_header   5
.alias header_start         1       ; offsets
.alias header_end           3
.alias header_name          5

.alias kept_irq_vector      $029f   ; put back after a block, which may load over either; a high byte of 0 means none
.alias tape_stack           $9e     ; the stack pointer to give up with
.alias tape_parity          $9b
.alias first_half           $92     ; of a bit
.alias tape_checksum        $bd
.alias tape_byte            $bf

; LOAD, from any device. With PLAY up there is taken to be no Datasette.
.section
load_any_file:
    sta verify_flag
    tay
    bne _elsewhere
    lda device_number
    cmp #tape_device
    bne _elsewhere
    jsr test_play_key
    beq _from_tape
_elsewhere:
    jmp load_or_verify
_from_tape:
    lda file_name_length
    beq _search
    jsr announce_search
_search:
    jsr find_named_header
    bcs _failed
    cpx #absolute_header
    beq _absolute
    bcs _search                     ; that of a data file
    lda secondary_address
    beq _placed
_absolute:
    ldy #header_start
    lda (tape_buffer_pointer),y
    sta load_address
    iny
    lda (tape_buffer_pointer),y
    sta load_address+1
_placed:
    ldy #header_end                 ; the length, in X and A
    lda (tape_buffer_pointer),y
    ldy #header_start
    sec
    sbc (tape_buffer_pointer),y
    tax
    ldy #header_end+1
    lda (tape_buffer_pointer),y
    ldy #header_start+1
    sbc (tape_buffer_pointer),y
    tay
    txa
    clc
    adc load_address
    sta end_address
    tya
    adc load_address+1
    sta end_address+1
    `copy_word load_address, save_address
    jsr announce_loading
    jsr read_tape_block
    jmp get_end_address
_failed:
    rts

; Read headers until one's name starts with the current file's. Returns as find_tape_header does.
.section
find_named_header:
    jsr find_tape_header
    bcs _done
    ldy #0
_compare:
    cpy file_name_length
    clc
    beq _done
    lda (file_name_pointer),y
    sta tape_byte
    tya
    pha
    adc #header_name
    tay
    lda (tape_buffer_pointer),y
    eor tape_byte
    cmp #1                          ; C is set if they differ
    pla
    tay
    bcs find_named_header
    iny
    bne _compare                    ; always
_done:
    rts

; Read the next header into the tape buffer, and give its type in X. C is set, with an error's number in A, after
; RUN/STOP or at the end of the tape. Clobbers A, Y.
.section
find_tape_header:
    jsr read_tape_buffer
    bcs _done
    lda io_status
    bne find_tape_header
    tay
    lda (tape_buffer_pointer),y
    tax
    beq find_tape_header
    cpx #data_block
    beq find_tape_header
    cpx #end_of_tape_header
    bcc _done
    bne find_tape_header
    lda #file_not_found_number
_done:
    rts

; Read a block into the tape buffer. Returns as read_tape_block does.
.section
read_tape_buffer:
    jsr select_tape_buffer
; Read a block to save_address and up to end_address. If neither copy is sound, io_status says so. C is set, with an
; error's number in A, after RUN/STOP or at the end of the tape. Clobbers A, X, Y.
read_tape_block:
    sei
    tsx
    stx tape_stack
    `copy_word irq_vector, kept_irq_vector
    lda #stop_key_row
    sta cia1_port_a
    sta cia1_interrupts             ; the same bits as disable_interrupts
    sta tape_motor_lock
    lda #<tape_timer_start
    sta cia1_timer_b
    lda #>tape_timer_start
    sta cia1_timer_b+1
    lda vic_control_1
    and #$ff-screen_on
    sta vic_control_1
    lda cpu_port
    and #$ff-tape_motor_off
    sta cpu_port
    lda #first_copy
    jsr read_copy
    beq _read
    lda #0
    jsr read_copy
_read:
    clc
; The same after the block, with C and A as they are to be returned.
leave_tape_block:
    jsr finish_tape
    ldx #0
    stx kept_irq_vector+1
    cli
    rts

; Read the copy of a block whose countdown has A in its top bit. Sets io_status, and Z if that is 0. Clobbers A, X, Y.
.section
read_copy:
    ora #1
    sta tape_checksum
_find:
    ldx #32                         ; a leader has more pulses than this that are not long, and a byte fewer
_leader:
    jsr time_pulse
    bcc _find
    dex
    bne _leader
    jsr read_tape_byte
_count:
    bcs _find
    cmp tape_checksum
    beq _found
    sec
    sbc tape_checksum
    cmp #countdown_length
    bcs _find
    jsr read_tape_byte
    jmp _count
_found:
    ldy #0
    sty io_status
    sty tape_checksum
    jsr rewind_save_pointer
_next:
    jsr read_tape_byte
    bcs _faulty
    tax
    eor tape_checksum
    sta tape_checksum
    jsr compare_save_pointer
    bcs _complete
    txa
    sta (save_pointer),y
    jsr advance_save_pointer
    jmp _next
_complete:
    lda tape_checksum
    beq _done
_faulty:
    lda #status_checksum
    sta io_status
_done:
    rts

; Read the byte that starts at the next long pulse into A. C is set if its parity is wrong. Clobbers X.
.section
read_tape_byte:
    jsr time_pulse
    bcs read_tape_byte
    jsr time_pulse
    ldx #9
    stx tape_parity                 ; its lowest bit is set, and ends up clear after an odd number of ones
_bit:
    jsr time_pulse
    sta first_half
    jsr time_pulse
    cmp first_half                  ; C is set for a 1
    bcc _counted
    inc tape_parity
_counted:
    dex
    beq _done
    ror tape_byte
    jmp _bit
_done:
    lda tape_byte
    lsr tape_parity
    rts

; Wait for a pulse to end. A is the higher the shorter it was, and C is clear if it was long.
; Keeps X and Y. After RUN/STOP or at the end of the tape it does not return, but makes read_tape_block fail.
.section
time_pulse:
    lda #tape_flag
    bit cia1_interrupts
    bne _ended
    and cpu_port                    ; tape_play_key is the same bit
    bne _no_tape
    lda cia1_port_b
    bmi time_pulse
    lda #0
    beq _give_up                    ; always
_no_tape:
    lda #file_not_found_number
_give_up:
    ldx tape_stack
    txs
    sec
    jmp leave_tape_block
_ended:
    lda #0
    sta cia1_control_b              ; stop
    lda cia1_timer_b+1
    sta bit_count
    lda cia1_timer_b
    lsr bit_count
    ror
    lsr bit_count
    ror
    pha
    lda #timer_load|timer_one_shot|timer_start
    sta cia1_control_b
    pla
    cmp #long_pulse
    rts

; After tape: show the screen, stop the motor, start the timer's interrupt, and put back kept_irq_vector.
; Keeps A, X, Y and the flags.
.section
finish_tape:
    php
    sei
    pha
    lda vic_control_1
    ora #screen_on
    sta vic_control_1
    jsr stop_tape_motor
    lda #disable_interrupts
    sta cia1_interrupts
    jsr start_jiffy_timer
    lda kept_irq_vector+1
    beq _done
    sta irq_vector+1
    lda kept_irq_vector
    sta irq_vector
_done:
    pla
    plp
    rts

; Stop the Datasette's motor. Clobbers A.
.section
stop_tape_motor:
    lda cpu_port
    ora #tape_motor_off
    sta cpu_port
    rts

; Wait until PLAY is down, and clear C. Clobbers A.
.section
await_play_key:
    jsr test_play_key
    bne await_play_key
    rts

; Set Z if PLAY is down, and clear C. Clobbers A.
.section
test_play_key:
    lda #tape_play_key
    bit cpu_port
    clc
    rts
