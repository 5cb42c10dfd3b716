; The serial bus, a bit at a time.
;
; Anyone on the bus may pull a line low; it is high only when all have released it. The talker owns CLOCK. Between
; bytes it holds CLOCK low and the listeners hold DATA low. A byte then goes like this:
;
;   1. The talker releases CLOCK: it is ready. The listeners release DATA when they are.
;   2. If this is the last byte the talker does nothing, and after 200 us the listeners pulse DATA to show they noticed.
;   3. For each bit, lowest first, the talker pulls CLOCK, sets DATA and releases CLOCK.
;   4. The talker pulls CLOCK, and within a millisecond the listeners pull DATA to acknowledge.
;
; While the computer pulls ATN every device listens, and the bytes are commands. All routines here keep X and Y,
; report trouble in io_status, and return with C clear and interrupts enabled.

.alias atn_out      $08             ; bits of cia2_port_a: a 1 pulls the line low
.alias clock_out    $10
.alias data_out     $20
                                    ; BIT cia2_port_a sets V if CLOCK is high and N if DATA is

.alias listen_command   $20         ; plus the device
.alias unlisten_command $3f
.alias talk_command     $40         ; plus the device
.alias untalk_command   $5f

; Pull CLOCK. Clobbers A.
.section
pull_clock:
    lda #clock_out
; Pull the lines whose bits are set in A. Clobbers A.
pull_lines:
    ora cia2_port_a
    sta cia2_port_a
    rts
; Pull DATA. Clobbers A.
pull_data:
    lda #data_out
    bne pull_lines                  ; always

; Release ATN. Clobbers A.
.section
release_atn:
    lda #$ff-atn_out
; Release the lines whose bits are clear in A. Clobbers A.
release_lines:
    and cia2_port_a
    sta cia2_port_a
    rts
; Release CLOCK. Clobbers A.
release_clock:
    lda #$ff-clock_out
    bne release_lines               ; always
; Release DATA. Clobbers A.
release_data:
    lda #$ff-data_out
    bne release_lines               ; always

; Wait for about a millisecond. Clobbers A; keeps X and Y.
.section at $eeb3
wait_millisecond:
    lda #184
; The same for five times A cycles, and 20 more with the call.
wait_a_while:
    stx bit_count
    tax
    `spend_by_x
    ldx bit_count
    rts

; TALK and LISTEN: call device A to that role. ATN stays low for a secondary address. Clobbers A.
.section
bus_talk:
    ora #talk_command
    bne send_command                ; always
bus_listen:
    ora #listen_command
; Send the byte that is held back, if any, as the last of its file, and then command A under ATN.
send_command:
    bit byte_is_held
    bpl _nothing_held
    pha
    sec
    ror last_byte_flag
    jsr send_held_byte
    lsr byte_is_held
    lsr last_byte_flag
    pla
_nothing_held:
    sta held_byte
    sei
    lda #10
    jsr wait_a_while                ; a drive is still busy with the byte before
    jsr release_data
    lda #atn_out
    jsr pull_lines
    jmp send_under_atn

; SECOND: send secondary address A to a listener, and release ATN. Clobbers A.
.section at $edb9
send_listen_secondary:
    sta held_byte
    jsr send_under_atn
    jmp release_atn

; TKSA: send secondary address A to a talker, and hand the bus over to it. Clobbers A.
.section
send_talk_secondary:
    sta held_byte
    jsr send_under_atn
; Become the listener, and wait until the talker takes CLOCK. If none has after half a second, there is none.
turn_bus_around:
    sei
    jsr pull_data
    jsr release_atn
    jsr release_clock
    lda #0
    sta bit_count
_wait:
    bit cia2_port_a
    bvc _taken
    dec bit_count
    bne _wait
    sec
    sbc #1
    bne _wait
    lda #status_no_device
    jmp abandon_transfer
_taken:
    clc
    cli
    rts

; CIOUT: write byte A to the listeners. Keeps A and clears C.
; Each byte is held back until the next comes, because the last one has to be sent differently.
.section at $eddd
bus_write:
    bit byte_is_held
    bmi _send_previous
    sec
    ror byte_is_held
    bmi _hold                       ; always
_send_previous:
    pha
    jsr send_held_byte
    pla
_hold:
    sta held_byte
    clc
    rts

; UNTLK and UNLSN: dismiss the talker or the listeners, and let go of the bus. Clobbers A.
.section
bus_untalk:
    sei
    lda #clock_out|atn_out          ; at once, or the talker would start on another byte
    jsr pull_lines
    lda #untalk_command
    bne _dismiss                    ; always
bus_unlisten:
    lda #unlisten_command
_dismiss:
    jsr send_command
    jmp release_bus
; Add the bits of A to io_status and let go of the bus. Clears C.
abandon_transfer:
    jsr add_io_status
    cli
    clc
; Release ATN, then as release_bus_soon.
release_bus:
    jsr release_atn
; Release CLOCK and DATA, after giving the other side time to see them as they are.
release_bus_soon:
    lda #10
    jsr wait_a_while
    lda #$ff-clock_out-data_out
    jmp release_lines

; Send held_byte as a command, after the millisecond that devices have for answering ATN. Clobbers A.
.section
send_under_atn:
    sei
    jsr pull_clock
    jsr release_data
    jsr wait_millisecond
; Send held_byte, as the last of its file if last_byte_flag says so. Clobbers A.
send_held_byte:
    sei
    jsr release_data
    lda #2
    jsr wait_a_while
    lda #status_no_device
    bit cia2_port_a
    bmi _failed                     ; nobody holds DATA
    jsr release_clock
    bit last_byte_flag
    bpl _wait_for_listeners
_wait_before_pulse:
    bit cia2_port_a
    bpl _wait_before_pulse
_wait_for_pulse:
    bit cia2_port_a
    bmi _wait_for_pulse
_wait_for_listeners:
    bit cia2_port_a
    bpl _wait_for_listeners
    txa
    pha
    jsr send_bits
    pla
    tax
    lda #status_write_timeout|status_read_timeout
    bcs _failed
    cli
    rts
_failed:
    jmp abandon_transfer

; Clock out the bits of held_byte, and clear C if the listeners acknowledge them. Clobbers A, X.
.section
send_bits:
    jsr pull_clock
    lda #8
    sta bit_count
_next_bit:
    `spend_x 21
    sec
    lda cia2_port_a
    bpl _done                       ; a listener has pulled DATA out of turn
    ror held_byte
    bcs _set
    ora #data_out
_set:
    sta cia2_port_a
    `spend_x 11
    and #$ff-clock_out
    sta cia2_port_a
    `spend_x 21                     ; the bit is valid for at least 20 us
    and #$ff-data_out
    ora #clock_out
    sta cia2_port_a
    dec bit_count
    bne _next_bit
    `spend_x 21
    ldx #96                         ; a millisecond, in turns of this loop
    clc
_wait_for_acknowledge:
    bit cia2_port_a
    bpl _done
    dex
    bne _wait_for_acknowledge
    sec
_done:
    rts

; ACPTR: receive a byte from the talker into A, with N and Z to match, and clear C.
.section at $EE13
bus_receive:
    sei
    txa
    pha
    lda #0
    sta bit_count                   ; for now, whether the end of the file has been announced
    jsr release_clock
_wait_for_talker:
    bit cia2_port_a
    bvc _wait_for_talker
_get_ready:
    jsr release_data
    ldx #24                         ; 256 us, in turns of this loop
_wait_for_start:
    bit cia2_port_a
    bvc _receive
    dex
    bne _wait_for_start
    lda bit_count
    bne _timed_out
    inc bit_count
    jsr pull_data
    lda #status_end_of_file
    jsr add_io_status
    `spend_x 41                     ; the pulse lasts at least 60 us
    beq _get_ready                  ; always
_timed_out:
    pla
    tax
    lda #status_read_timeout
    jmp abandon_transfer
_receive:
    ldx #8
_wait_for_bit:
    lda cia2_port_a
    asl                             ; DATA to C, CLOCK to N
    bpl _wait_for_bit
    ror received_byte
_wait_for_bit_end:
    bit cia2_port_a
    bvs _wait_for_bit_end
    dex
    bne _wait_for_bit
    jsr pull_data
    `spend_x 90                     ; pace
    pla
    tax
    bit io_status
    bvc _received
    jsr release_bus_soon
_received:
    lda received_byte
    cli
    clc
    rts
