; OPEN, CLOSE, LOAD, SAVE and VERIFY, which hand their parameters to the KERNAL.

.alias no_secondary $ff

; Raise the KERNAL's error, if it has just reported one with C set and the number in A; 0 means RUN/STOP.
; If RS-232 has moved the end of RAM to X/Y, that is no error, but it takes a CLR. Keeps A, X and Y if C is clear.
.section
check_io:
    bcs handle_io_error
    rts

; The same, whatever C is.
handle_io_error:
    cmp #ram_top_moved
    bne raise_io_error
    stx memory_top
    sty memory_top+1
    jmp forget_variables

; Raise the KERNAL's error A.
raise_io_error:
    tax
    bne _raise
    ldx #error_break
_raise:
    jmp raise_error

; OPEN file[, device[, secondary[, name]]]
.section
open_statement:
    jsr read_open_parameters

; The same, with the file described already.
checked_open:
    jsr kernal_open
    jmp check_io

; CLOSE file
.section
close_statement:
    jsr read_open_parameters
    lda target

; The same for file A.
checked_close:
    jsr kernal_close
    jmp check_io

; Read the parameters of OPEN from the next character on, and tell the KERNAL. Out: `target` = the file's number.
; Clobbers A, X and Y.
.section
read_open_parameters:
    lda #0
    jsr setnam
    jsr next_byte
    stx target
    ldx #tape_device
    jsr _describe_device
    beq _done
    jsr comma_and_byte
    jsr _describe_device
    beq _done
    jsr comma_and_byte
    txa
    tay
    jsr _describe
    beq _done
    jsr skip_comma

; Evaluate a string and make it the file's name. Clobbers A, X and Y.
read_file_name:
    jsr evaluate

; The same for the value.
name_file_by_value:
    jsr take_string
    jmp setnam

; SETLFS with device X and its usual secondary address, or with secondary address Y. Out: CHRGOT's flags.
_describe_device:
    stx target+1
    ldy #0
    cpx #screen_device
    bcc _describe
    ldy #no_secondary
_describe:
    lda target
    ldx target+1
    jsr setlfs
    jmp chrgot
_done:
    rts

; Read [name[, device[, secondary]]] from the current character on, and tell the KERNAL. Clobbers A, X and Y.
.section
read_load_parameters:
    lda #0
    jsr setnam
    ldx load_device_default
    jsr _describe_device
    beq _done
    jsr read_file_name
    jsr chrgot
    beq _done
    jsr comma_and_byte
    jsr _describe_device
    beq _done
    jsr comma_and_byte
    txa
    tay
    ldx target
    jmp setlfs
_describe_device:
    stx target
    ldy #0
    jsr setlfs
    jmp chrgot
_done:
    rts

; POKE 57818,8 in a copy of the ROM makes the disk the usual device.
.section at $E1DA
load_device_default:
    .byte tape_device

; For machine code that reads optional parameters: at the end of the statement, return to the caller's caller.
; Clobbers A.
.section at $E206
leave_if_ended:
    jsr chrgot
    bne _more
    pla
    pla
_more:
    rts

; SAVE [name[, device[, secondary]]]
.section at $E153
save_statement:
    jsr chrget

; The same, from the current character on.
save_from_text:
    jsr read_load_parameters

; The same, with the file described already.
save_program:
    lda #program_start
    ldx variables_start
    ldy variables_start+1
    jsr kernal_save
    jmp check_io

; VERIFY and LOAD, with the parameters of SAVE. A program that LOADs keeps its variables, and the new program runs.
.section
verify_statement:
    lda #1
    bne _either
load_statement:
    lda #0
_either:
    sta verifying
    jsr chrget
    jsr read_load_parameters

; The same, with the file described already and `verifying` set.
load_program:
    lda verifying
    ldx program_start
    ldy program_start+1
    jsr kernal_load
    jsr check_io

; The same, once the KERNAL has loaded it up to X/Y.
finish_loading:
    jsr readst
    lsr verifying
    bcs _verified
    and #$ff^status_end_of_file
    bne load_error
    lda text_pointer+1
    cmp #>input_buffer
    beq adopt_program

; Put the text at the start of a program that another has loaded, keeping the variables.
chain_program:
    jsr rewind_text
    jsr relink
    jmp restore_and_reset

; Take X/Y as the end of a program that has been loaded, print READY and take commands. Does not return.
adopt_program:
    stx variables_start
    sty variables_start+1

; The same, leaving the end alone.
announce_program:
    `print ready_text
    jmp restart_and_take_command
_verified:
    ldx #error_verify
    and #status_mismatch
    bne _raise
    `print ok_text
    rts

; Raise LOAD ERROR. Does not return.
load_error:
    ldx #error_load
_raise:
    jmp raise_error
