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

; SETMSG: A chooses the KERNAL's messages, as message_mode describes. Returns as READST does.
.section at $fe18
set_message_mode:
    sta message_mode
; READST: io_status in A, with N and Z to match.
read_io_status:
    lda io_status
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
    sta file_number
    lda file_secondaries,x
    sta secondary_address
    lda file_devices,x
    sta device_number
_done:
    rts

; OPEN the file that SETLFS and SETNAM described. Clobbers A, X, Y.
.section at $f34a
open_file:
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
    ldy #no_device_number
    lda device_number
    cmp #tape_device
    beq _refuse
    cmp #rs232_device
    beq _refuse
    sta file_devices,x
    cmp #first_serial_device
    lda #data_secondary
    ora secondary_address
    sta secondary_address
    sta file_secondaries,x
    inc open_file_count
    bcc _done
    jmp open_on_bus
_refuse:
    tya
    jmp report_io_error
_done:
    rts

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
    bcc _forget
    jsr close_on_bus
_forget:
    dec open_file_count             ; the last file in the tables takes this one's place
    ldy open_file_count
    lda file_numbers,y
    sta file_numbers,x
    lda file_devices,y
    sta file_devices,x
    lda file_secondaries,y
    sta file_secondaries,x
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
