; Taking over from the DOS, and going back to it.

.alias idle_rounds      60          ; of 256 tests of ATN, which is about a quarter of a second
.alias tick_page        $3a         ; the controller's interrupt comes every 15 ms

.section at $8000
    .word wake

.section at $fffa
    .word reset, reset, interrupt

; The DOS starts here, in the middle of the UNLISTEN that ends a command. If A is not 0, call code_pointer.
.section
wake:
    ldx #stack_top
    txs
    pha
    lda #atn_answer
    bit bus_port
    bpl _free
    sta bus_port
_wait:
    bit bus_port
    bmi _wait
_free:
    jsr set_up
    jsr motor_on
    jsr keep_motor_on
    lda head_track
    jsr choose_bit_rate
    pla
    beq idle
    lda #$45                        ; the registers are as the DOS leaves them
    ldx #3
    ldy #0
    sec
    clv
    cli
    jsr _call
    jmp idle
_call:
    jmp (code_pointer)

; Finish the jobs, leave the lines as they are for a moment, and let the DOS take over. It answers ATN.
idle:
    ldx #stack_top
    txs
    cli
_jobs:
    ldx #buffer_count-1
_job:
    lda jobs,x
    bmi _jobs
    dex
    bpl _job
    sei
    ldx #idle_rounds
_look:
    bit bus_port
    bmi _go
    nop
    nop
    dey
    bne _look
    dex
    bne _look
_go:
    lda #hand_back
    sta doorbell
    beq _go                         ; always

; Set the chips and the cells that are the same whenever the DOS is at rest. Clobbers A, X and Y.
.section
set_up:
    lda #0
    sta bus_port
    sta byte_directions
    sta attention
    sta drive_number
    sta active_drive
    sta buffer
    sta job_place+1
    sta tick_low
    lda #data_out|clock_out|atn_answer
    sta bus_directions
    lda #stepper|motor|light|bit_rate
    sta disk_directions
    lda #$ff
    sta bus_directions_a
    lda #1                          ; ATN sets its flag as it falls
    sta bus_control
    lda #resting
    sta disk_control
    lda #$41                        ; the timer repeats, and port A holds each byte
    sta disk_modes
    lda #tick_page
    sta tick_high
    lda #all_flags
    sta bus_flags
    sta bus_enable
    sta disk_enable
    lda #enable|atn_flag
    sta bus_enable
    lda #enable|timer_flag
    sta disk_enable
    lda #usual_header_mark
    sta header_mark
    lda #usual_data_mark
    sta data_mark
    lda #5
    sta retries
    lda #>command
    sta command_pointer+1
    ldx #8
    ldy #first_buffer+4
_pointer:
    sty buffer_pointers+1,x
    dey
    dex
    dex
    bpl _pointer
    rts

; As at power-on: the DOS closes its files, clears the RAM and says 73.
.section
reset:
    sei
    cld
    ldx #stack_top
    txs
    lda #0
    sta bus_port
    lda #call_reset
    sta doorbell
    jsr set_up
    jmp idle

; Obey the command in the command buffer. Clobbers A.
.section
obey_command:
    lda #call_command
    sta doorbell
    rts

; Open the file that the command buffer names. If that fails, go back to the DOS. Clobbers A.
.section
open_file:
    lda #call_open
    sta doorbell
    cmp #0
    bne _failed
    rts
_failed:
    jmp idle

; A command has gone well: the status is 00. Clobbers A and X.
.section
end_command:
    ldx #0
    lda #call_report
    sta doorbell
    rts

; Go back to the DOS with the status in A, as two decimal digits, and no track or sector.
.section
fail:
    ldx #0
    stx track
    stx sector
; The same, naming `track` and `sector`.
fail_at_block:
    tax
    lda #call_report
    sta doorbell
    jmp idle

; The same for the result in A of the job for buffer X.
.section
fail_job:
    pha
    txa
    asl
    tax
    lda job_places,x
    sta track
    lda job_places+1,x
    sta sector
    pla
    and #15
    tax
    lda _statuses,x
    jmp fail_at_block
_statuses:                          ; by the job's result
    .byte $24, $24, $20, $21, $22, $23, $24, $25, $26, $27, $28, $29, $24, $24, $24, $74
