; Parts of the file calls and of the serial bus, as loaders and wedges enter them.

; Each of these fails with its error, as report_io_error does.
.section
report_not_found:
    lda #file_not_found_number
    bne _report
report_not_open:
    lda #file_not_open_number
    bne _report
report_no_name:
    lda #no_file_name_number
    bne _report
report_illegal_device:
    lda #illegal_device_number
_report:
    jmp report_io_error

; Read the bus until it is steady. Out: C is DATA and N is CLOCK, each set if high; A is the port, shifted left.
; It takes as long as the original, for loaders count on that.
.section
sample_bus:
    lda cia2_port_a
    cmp cia2_port_a
    bne sample_bus
    asl
    rts

; Clear io_status, and look for file X in the tables. Out: as look_up_file.
.section
look_up_file_afresh:
    lda #0
    sta io_status
    txa
; Look for file A. Out: Z set and X = its place, or N set if it is not open.
look_up_file:
    jsr find_file
    bcc _missing
    cmp file_numbers,x
    rts
_missing:
    ldx #$ff
    rts

; Make the file at place X of the tables the current one. Clobbers A.
.section
recall_place:
    lda file_numbers,x
    jsr describe_place
    lda secondary_address
    rts

; Start save_pointer at save_address. Clobbers A.
.section
rewind_save_pointer:
    lda save_address+1
    sta save_pointer+1
    lda save_address
    sta save_pointer
    rts

; Set C if save_pointer has reached end_address. Clobbers A.
.section
compare_save_pointer:
    lda save_pointer
    cmp end_address
    lda save_pointer+1
    sbc end_address+1
    rts

; Step save_pointer on.
.section
advance_save_pointer:
    inc save_pointer
    bne _done
    inc save_pointer+1
_done:
    rts

; End a LOAD well: clear C, with end_address in X/Y.
.section
return_end_address:
    clc
    jmp get_end_address

; Execute a BRK. The smallest files that start themselves load over just the low byte of the STOP vector, and count on
; finding a BRK where it then points.
.section
raise_brk:
    .byte 0

; Move one line of the bus in just the original's time, which loaders count on. They clobber A.
.section
call_release_clock:
    lda #$ff-clock_out
    and cia2_port_a
    sta cia2_port_a
    rts
call_release_data:
    lda #$ff-data_out
    and cia2_port_a
    sta cia2_port_a
    rts
call_pull_data:
    lda #data_out
    ora cia2_port_a
    sta cia2_port_a
    rts

; CHKIN for the current file, which need not be in the tables.
.section
select_current_input:
    lda device_number
    jmp select_input_device
