; LOAD, VERIFY and SAVE, and the KERNAL's messages.

.alias load_channel data_secondary+0    ; the secondary addresses that a drive keeps for programs
.alias save_channel data_secondary+1

; LOAD (A = 0) or verify the file that SETLFS and SETNAM described: at X/Y if its secondary address is 0, otherwise
; where the file says. Returns the address after its last byte in X/Y. Fails as OPEN does, with A = 0 for RUN/STOP.
; Clobbers A.
.section at $f49e
start_load:
    stx load_address
    sty load_address+1
    jmp (load_vector)
; The same, with the address in load_address: the default of the vector.
load_file:
    sta verify_flag
; The same, as verify_flag says.
load_or_verify:
    lda #0
    sta io_status
    ldy secondary_address
    jsr check_program_file
    bcs _failed
    jsr announce_search
    ldx secondary_address
    lda #load_channel
    sta secondary_address
    jsr open_on_bus
    bcs _failed
    lda device_number
    jsr bus_talk
    lda #load_channel
    jsr send_talk_secondary
    jsr bus_receive
    sta end_address
    lda #status_read_timeout
    and io_status
    bne _not_found
    jsr bus_receive
    sta end_address+1
    txa
    bne _placed
    `copy_word load_address, end_address
_placed:
    jsr announce_loading
    jmp receive_program
_not_found:
    lda #file_not_found_number
    jmp report_io_error
_failed:
    rts

; Print LOADING or VERIFYING, if progress messages are on. Clobbers A, Y.
.section
announce_loading:
    ldy #loading_text-kernal_messages
    lda verify_flag
    beq _announce
    ldy #verifying_text-kernal_messages
_announce:
    jmp print_progress

; Store or compare the rest of the open file from end_address on, and close it. Returns as LOAD does.
.section
receive_program:
    lda #$ff-status_read_timeout
    and io_status
    sta io_status
    jsr kernal_stop
    beq _stopped
    jsr bus_receive
    tax
    lda #status_read_timeout
    and io_status
    bne receive_program             ; the drive was slow: ask again
    tay
    txa
    ldx verify_flag
    bne _verify
    sta (end_address),y
    beq _advance                    ; always
_verify:
    cmp (end_address),y
    beq _advance
    lda #status_mismatch
    jsr add_io_status
_advance:
    inc end_address
    bne _advanced
    inc end_address+1
_advanced:
    bit io_status
    bvc receive_program
; The same after the last byte.
finish_load:
    jsr bus_untalk
    jsr close_on_bus
; Out: end_address in X/Y.
get_end_address:
    ldx end_address
    ldy end_address+1
    rts
_stopped:
    jmp break_off_transfer

; SAVE from the address in the zero-page pointer at A up to, but not including, X/Y. Fails as LOAD does.
; Clobbers A, X, Y.
.section at $f5dd
start_save:
    stx end_address
    sty end_address+1
    tax
    lda 1,x
    sta save_address+1
    lda 0,x
    sta save_address
; The same from save_address up to end_address.
save_by_vector:
    jmp (save_vector)
; The same: the default of the vector.
save_file:
    ldy #save_channel
    jsr check_program_file
    bcs _failed
    jsr open_on_bus
    bcs _failed
    jsr announce_saving
    lda #0
    jsr address_listener
    lda save_address
    sta save_pointer
    jsr bus_write
    lda save_address+1
    sta save_pointer+1
    jsr bus_write
    jmp send_program
_failed:
    rts

; Send the bytes from save_pointer up to end_address to the listener, and close the file. Returns as SAVE does.
.section
send_program:
    lda save_pointer
    cmp end_address
    lda save_pointer+1
    sbc end_address+1
    bcs finish_save
    ldy #0
    lda (save_pointer),y
    jsr bus_write
    jsr kernal_stop
    beq break_off_transfer
    inc save_pointer
    bne send_program
    inc save_pointer+1
    bne send_program
; Dismiss the listener, and close the file.
finish_save:
    jsr bus_unlisten
    jmp close_on_bus
; Close the file after RUN/STOP, and fail with A = 0.
break_off_transfer:
    jsr close_on_bus
    lda #0
    sec
    rts

; Clear C if the current file can hold a program, and otherwise fail as OPEN does. Clobbers A, X, Y.
; On the serial bus, Y becomes its secondary address.
.section
check_program_file:
    lda #no_device_number
    ldx device_number
    cpx #tape_device
    beq _refuse
    lda #illegal_device_number
    cpx #first_serial_device
    bcc _refuse
    sty secondary_address
    lda #no_file_name_number
    ldx file_name_length
    beq _refuse
    clc
    rts
_refuse:
    jmp report_io_error

; Print SAVING and the file's name, if progress messages are on. Clobbers A, Y.
.section
announce_saving:
    ldy #saving_text-kernal_messages
    jsr print_progress
    jmp print_file_name

; Print SEARCHING FOR and the file's name, if progress messages are on. Clobbers A, Y.
.section at $f5af
announce_search:
    ldy #searching_text-kernal_messages
    jsr print_progress
; Print the file's name on the same condition.
print_file_name:
    bit message_mode
    bpl _done
; The same, whatever the mode.
print_name_regardless:
    ldy file_name_length
    beq _done
    ldy #0
_next:
    lda (file_name_pointer),y
    jsr chrout
    iny
    cpy file_name_length
    bne _next
_done:
    rts

; Print the message at offset Y in kernal_messages, if progress messages are on. Clobbers A, Y.
.section
print_progress:
    bit message_mode
    bpl _done
; The same, whatever the mode.
print_kernal_message:
    lda kernal_messages,y
    beq _done
    jsr chrout
    iny
    bne print_kernal_message        ; always
_done:
    rts

; Each message ends with a zero.
.section
kernal_messages:
io_error_text:  .byte return_code, "I/O ERROR #", 0
searching_text: .byte return_code, "SEARCHING FOR ", 0
loading_text:   .byte return_code, "LOADING", 0
verifying_text: .byte return_code, "VERIFYING", 0
saving_text:    .byte return_code, "SAVING ", 0
