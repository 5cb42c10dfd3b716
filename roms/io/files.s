; Logical files: describing, opening and closing them, and the errors of all file calls.
; A call that fails returns with C set and one of these numbers in A.

.alias too_many_files_number    1
.alias file_open_number         2
.alias file_not_open_number     3
.alias file_not_found_number    4
.alias no_device_number         5
.alias not_input_file_number    6
.alias not_output_file_number   7
.alias no_file_name_number      8
.alias illegal_device_number    9
.alias ram_top_moved            $f0     ; no failure: RS-232 has taken or given back its buffers

.alias most_open_files  10

.alias data_secondary   $60         ; what a secondary address is added to, on the bus
.alias close_secondary  $e0
.alias open_secondary   $f0

; SETNAM: the next file's name has length A and is at X/Y.
.section at $fdf9
name_file:
    stx file_name_pointer
    sty file_name_pointer+1
    sta file_name_length
    rts

; SETLFS: the next file has number A, device X and secondary address Y (128 or more for none).
.section at $fe00
describe_file:
    stx device_number
    sty secondary_address
    sta file_number
    rts

; SETMSG: A chooses the KERNAL's messages, as message_mode describes. Returns io_status in A.
.section at $fe18
set_message_mode:
    sta message_mode
    lda io_status
    rts

; READST: io_status in A, with N and Z to match. For RS-232 it is that device's status, which is then cleared.
.section at $fe07
read_io_status:
    lda device_number
    cmp #rs232_device
    beq _rs232
    lda io_status
    rts
_rs232:
    jmp take_rs232_status

; The rest of read_io_status, for RS-232.
.section
take_rs232_status:
    lda rs232_status
    pha
    lda #0
    sta rs232_status
    pla
    rts

; Add the bits of A to io_status, and return that.
.section
add_io_status:
    ora io_status
    sta io_status
    rts

; SETTMO: store A where an IEEE-488 cartridge would look for it.
.section at $fe21
set_timeout_flag:
    sta timeout_flag
    rts

; Find file A in the tables. If it is open, set C and return its place in X. Keeps A and Y.
.section
find_file:
    ldx open_file_count
_next:
    clc
    dex
    bmi _done
    cmp file_numbers,x
    bne _next
_done:
    rts

; Clear io_status, then go on as recall_file.
.section
recall_file_afresh:
    ldx #0
    stx io_status
; Make open file A the current one, as if by SETLFS, and return its device in A, with Z to match, and its place in X.
; Clears C if it is not open. Keeps Y.
recall_file:
    jsr find_file
    bcc _done
; The same for the file at place X, whose number is A.
describe_place:
    sta file_number
    lda file_secondaries,x
    sta secondary_address
    lda file_devices,x
    sta device_number
_done:
    rts

; OPEN the file that SETLFS and SETNAM described. Clobbers A, X, Y. RS-232 is the annex's business.
.section at $f34a
open_file:
    jsr enter_file
    bcs _done
    lda device_number
    cmp #first_serial_device
    bcs _serial
    sbc #tape_device-1              ; C is clear
    cmp #screen_device-tape_device
    bcc _absent
    clc
_done:
    rts
_serial:
    jmp open_on_bus
_absent:
    dec open_file_count
    jmp report_no_device

; Add the current file to the tables and clear C, or fail as OPEN does. Clobbers A, X, Y.
.section
enter_file:
    ldy #not_input_file_number
    lda file_number
    beq _refuse
    ldx #0
    stx io_status
    ldy #file_open_number
    jsr find_file
    bcs _refuse
    ldy #too_many_files_number
    ldx open_file_count
    cpx #most_open_files
    bcs _refuse
    sta file_numbers,x
    lda device_number
    sta file_devices,x
    lda #data_secondary
    ora secondary_address
    sta secondary_address
    sta file_secondaries,x
    inc open_file_count
    rts
_refuse:
    tya
    jmp report_io_error

; Send the current file's name to its device. With no name or no secondary address there is nothing to send, and a
; missing device is not noticed yet. Fails as OPEN does. Clobbers A, Y.
.section at $f3d5
open_on_bus:
    bit secondary_address
    bmi _done
    ldy file_name_length
    beq _done
    ldy #0
    sty io_status
    lda #open_secondary
    jsr address_listener
    bit io_status
    bpl _next
    jmp report_no_device
_next:
    lda (file_name_pointer),y
    jsr bus_write
    iny
    cpy file_name_length
    bne _next
    jsr bus_unlisten
_done:
    clc
    rts

; Make the current device listen, and send it the current secondary address with the bits of A added. Clobbers A.
.section
address_listener:
    ora secondary_address
; The same with secondary address A.
send_to_listener:
    pha
    lda device_number
    jsr bus_listen
    pla
    jmp send_listen_secondary

; CLOSE file A. A file that is not open is no error. Clears C; clobbers A, X, Y.
.section at $f291
close_file:
    jsr recall_file
    bcc _done
    cmp #first_serial_device
    bcc forget_file
    jsr close_on_bus
; Take the file at place X out of the tables. Clears C; clobbers A, Y.
forget_file:
    dec open_file_count             ; the last file in the tables takes this one's place
    cpx open_file_count
    beq _last
    ldy open_file_count
    lda file_numbers,y
    sta file_numbers,x
    lda file_devices,y
    sta file_devices,x
    lda file_secondaries,y
    sta file_secondaries,x
_last:
    clc
_done:
    rts

; Tell the current file's device to close it. Clears C; clobbers A.
.section at $f642
close_on_bus:
    lda secondary_address
    bmi _done
    and #$0f
    ora #close_secondary
    jsr send_to_listener
    jsr bus_unlisten
_done:
    clc
    rts

; Fail with DEVICE NOT PRESENT: go back to keyboard and screen, show the number if message_mode
; asks for that, and return it in A with C set. Clobbers X, Y.
.section
report_no_device:
    lda #no_device_number
; The same with error A.
report_io_error:
    pha
    jsr clrchn
    ldy #io_error_text-kernal_messages
    bit message_mode
    bvc _quiet
    jsr print_kernal_message
    pla
    pha
    ora #'0
    jsr chrout
_quiet:
    pla
    sec
    rts
