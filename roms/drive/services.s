; What code outside the controller's interrupt borrows: jobs that it waits for, the light, and the serial lines.

.alias directory_track  18
.alias map_buffer       4

; Aim the job of buffer_number at `track` and `sector`. Clobbers A and Y.
.section
place_current_job:
    lda buffer_number
; The same for buffer A.
place_job:
    asl
    tay
    lda track
    sta job_places,y
    lda sector
    sta job_places+1,y
    rts

; Write buffer_number to the disk, and wait. If that fails, go back to the DOS with the error. Clobbers A and X.
.section at $d58a
write_buffer:
    lda #job_write
    jmp do_buffer_job               ; programs enter here too

; The same for reading it.
.section
read_buffer:
    lda #job_read
; The same for job A.
do_buffer_job:
    ldx buffer_number
    sta last_job
    sta jobs,x
; Wait for the job of buffer X, in the same way. Gives its result in A.
await_job:
    jsr test_job
    bcs await_job
    rts

; Set C if the job of buffer X is still to be done. If it has failed, go back to the DOS with the error.
.section
test_job:
    lda jobs,x
    cmp #job_done+1
    bcc _done
    cmp #queued
    bcs _done
    jmp fail_job
_done:
    rts

; Give last_job to buffer X, and do not wait. Clobbers A.
.section
start_job:
    lda last_job
    sta jobs,x
    rts

; Learn the disk's ID and read its block map. Clobbers A, X and Y.
.section
initialise:
    cli
    lda #directory_track
    sta track
    lda #0
    sta sector
    lda #map_buffer
    sta buffer_number
    jsr place_job
    lda #job_seek
    jsr do_buffer_job
    jmp read_buffer

; Switch the drive's LED on. Clobbers A.
.section
light_on:
    lda #light
    ora disk_port
    sta disk_port
nothing:
    rts

; Release or pull DATA or CLOCK. These four clobber A.
.section
release_data:
    lda #$ff-data_out
_release:
    and bus_port
    sta bus_port
    rts
release_clock:
    lda #$ff-clock_out
    bne _release                    ; always
pull_data:
    lda #data_out
_pull:
    ora bus_port
    sta bus_port
    rts
pull_clock:
    lda #clock_out
    bne _pull                       ; always

; Go back to the DOS if the computer is calling. Clobbers A.
.section
test_attention:
    lda bus_port
    bmi _called
    rts
_called:
    jmp idle

; Give in A the bus port, once two reads of it agree.
.section
read_bus:
    lda bus_port
    eor bus_port
    bne read_bus
    lda bus_port
    rts

; Wait for about 40 cycles, the time of a bit on the serial bus. Keeps X and Y.
.section
wait_a_bit:
    txa
    ldx #4
_wait:
    dex
    bne _wait
    tax
    rts

; Take a byte from the computer as a listener does, into A and bus_byte. EOI clears more_to_come. Keeps X and Y.
.section
receive_byte:
    lda #clock_in
_talker:
    bit bus_port
    bne _talker
    jsr release_data
    lda #16                         ; rounds, which come to 250 cycles
    sta bus_bits
    lda #clock_in
_first:
    bit bus_port
    bne _bits
    dec bus_bits
    bne _first
    jsr pull_data
    jsr wait_a_bit
    jsr release_data
    lda #0
    sta more_to_come
_last:
    lda bus_port
    and #clock_in
    beq _last
_bits:
    lda #8
    sta bus_bits
_bit:
    lda bus_port
    eor #data_in
    lsr
    and #clock_in/2
    bne _bit
    ror bus_byte
    lda #clock_in
_held:
    bit bus_port
    beq _held
    dec bus_bits
    bne _bit
    jsr pull_data
    lda bus_byte
    rts

; The cells by which programs tell a 1541 from other drives.
.section at $e5b6
    .byte $73, $c3, "BM DOS V2.6 154", $b1
.section at $fea0
    .byte $0d
