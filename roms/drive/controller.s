; The disk controller: on each tick of VIA 2's timer it does a job from the queue, or lets the motor run down.

.alias motor_run_on     255         ; ticks
.alias state_turning    $20
.alias last_track       42

; IRQ: run the controller if VIA 2's timer has run out, and note it if ATN has fallen. Keeps A, X and Y.
.section
interrupt:
    pha
    txa
    pha
    tya
    pha
    bit disk_flags
    bvc _bus
    jsr controller
_bus:
    lda #atn_flag
    bit bus_flags
    beq leave_interrupt
    jsr note_attention
; Pull Y, X and A, and return from the interrupt.
leave_interrupt:
    pla
    tay
    pla
    tax
    pla
    rti

; Clear ATN's flag, and remember that it fell. Clobbers A.
.section
note_attention:
    bit bus_port_a
    lda #1
    sta attention
    rts

; Do each job in the queue, then tend the motor. Clobbers A, X and Y.
; A job that runs a program's code leaves by end_job, from any depth of the stack.
.section
controller:
    bit tick_low
    tsx
    stx job_stack
; The same, with job_stack set already.
next_job:
    ldy #buffer_count
_look:
    dey
    bmi tend_motor
    ldx jobs,y
    bpl _look
    sty job_number
    txa
    and #job_code_bits
    sta job_code
    ldx #reading
    stx disk_control
    cmp #job_jump-queued
    beq run_buffer
    jsr point_at_job
    jsr motor_on
    lda job_code
    cmp #job_bump-queued
    beq _bump
    jsr move_to_job
    lda job_code
    cmp #job_execute-queued
    bcs run_buffer
    jmp transfer
_bump:
    lda #last_track
    sta head_track
    lda #1
    jsr move_head
    jsr step_to_phase_zero
    jmp end_job_well

; Run the code in the job's buffer.
run_buffer:
    jsr point_at_job
    ldy job_number
    jmp (buffer)

; The end of a tick: stop the disk's bytes from setting V, and count down to stopping the motor. Clobbers A.
tend_motor:
    lda disk_control
    and #$ff-reading+resting
    sta disk_control
    lda motor_ticks
    beq _done
    dec motor_ticks
    bne _done
    lda disk_port
    and #$ff-motor
    sta disk_port
    lda #0
    sta drive_state
_done:
    rts

; Set `buffer` and job_place for job_number. Clobbers A.
.section
point_at_job:
    lda job_number
    asl
    adc #job_places
    sta job_place
    lda job_number
    adc #first_buffer
    sta buffer+1
    lda #0
    sta buffer
    sta job_place+1
    rts

; End the job with success.
.section
end_job_well:
    lda #job_done
; End the job with the result in A.
end_job:
    ldy job_number
    sta jobs,y
    jsr keep_motor_on
    ldx job_stack
    txs
    jmp next_job

; Start the motor. Clobbers A.
.section
motor_on:
    lda #state_turning
    sta drive_state
    lda #0
    sta motor_ticks
    sta active_drive
    lda disk_port
    ora #motor
    sta disk_port
    rts

; Let the motor stop in a few seconds, unless another job comes. Clobbers A.
.section
keep_motor_on:
    lda #motor_run_on
    sta motor_ticks
    rts

; Move the head to the job's track, and choose its bit rate. Clobbers A, X and Y.
.section
move_to_job:
    ldy #0
    lda (job_place),y
; The same for track A. A head whose track is not known, which is 0, is taken to be there.
move_head:
    ldx head_track
    sta head_track
    txa
    beq _there
    sec
    sbc head_track
    beq _there
    ldy #$ff                        ; outwards, to lower tracks
    bcs _count
    eor #$ff
    adc #1
    ldy #1
_count:
    asl
    tax
_step:
    jsr half_step
    dex
    bne _step
_there:
    lda head_track
; Choose the bit rate for track A, and set track_sectors. Clobbers A and X.
choose_bit_rate:
    jsr sectors_on_track
    sta track_sectors
    lda disk_port
    and #$ff-bit_rate
    ora _rates,x
    sta disk_port
    rts
_rates:
    .byte $00, $20, $40, $60

; After the head has been knocked against its stop: that is track 1, where the first coil holds it. Clobbers A and Y.
.section
step_to_phase_zero:
    ldy #$ff
_again:
    jsr half_step
    lda disk_port
    and #stepper
    bne _again
    rts

; Move the head by half a track, in the direction of Y, which is 1 or -1. Clobbers A.
.section
half_step:
    tya
    clc
    adc disk_port
    eor disk_port
    and #stepper
    eor disk_port
    sta disk_port
    lda #0                          ; 1.8 ms, for the head to follow
_wait:
    clc
    adc #1
    bne _wait
    rts

; For track A, give its number of sectors in A and its zone in X.
.section
sectors_on_track:
    ldx #0
_zone:
    cmp zone_starts,x
    bcs _found
    inx
    cpx #3
    bne _zone
_found:
    lda zone_sectors,x
    rts

; The sectors on a track, by zone, from the innermost.
.section at $fed1
zone_sectors:
    .byte 17, 18, 19, 21
    .byte $41, 4, 36                ; the format's letter, the number of zones, and the first track beyond the disk
; The first track of each zone but the outermost.
zone_starts:
    .byte 31, 25, 18
