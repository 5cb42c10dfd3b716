; Reading and writing blocks. These routines are part of a job: one that fails does not return, but ends the job.

.alias header_tries     90
.alias header_length    8           ; in GCR, without its padding
.alias header_gap       9
.alias sync_length      5

; Do a job that reads, writes, verifies or seeks, and end it.
.section
transfer:
    jsr find_track
    jmp _check
; The same, wherever the head is.
transfer_here:
    jsr read_header
_check:
    lda job_code
    cmp #job_seek-queued
    beq _seek
    ldx #1
_id:
    lda header_id,x
    cmp disk_id,x
    bne _wrong_id
    dex
    bpl _id
; Read, write or verify, as job_code says.
transfer_block:
    lda job_code
    cmp #job_write-queued
    bcc read_block
    beq _write
    jmp verify_block
_write:
    jmp write_block
_seek:
    lda header_id
    sta disk_id
    lda header_id+1
    sta disk_id+1
    jmp end_job_well
_wrong_id:
    lda #wrong_id
    jmp end_job

; Read the job's sector into its buffer, and end the job.
read_block:
    jsr find_data
; The same from just after the block's sync mark.
read_data:
    ldy #0
_page:
    `next_byte
    lda disk_byte
    sta (buffer),y
    iny
    bne _page
    ldy #read_overflow
_rest:
    `next_byte
    lda disk_byte
    sta overflow,y
    iny
    bne _rest
; The same from when it has been read.
check_block:
    jsr decode_block
    lda #no_data
    ldx block_mark
    cpx data_mark
    bne _end
    jsr sum_block
    tax
    lda #bad_data
    cpx block_checksum
    bne _end
    lda #job_done
_end:
    jmp end_job

; Read any header. If the head turns out to be on another track than the job's, move it once more.
.section
find_track:
    jsr read_header
    lda header_track
    cmp head_track
    beq _done
    sta head_track
    jsr move_to_job
    jmp read_header
_done:
    rts

; Read the next sound header into the header's cells. Clobbers A, X and Y.
.section
read_header:
    lda #header_tries
    sta tries
    lda #no_header                  ; the result if there is none
    pha
_next:
    jsr wait_sync
_byte:
    `next_byte
    lda disk_byte
    sta header_code,y
    iny
    cpy #header_length
    bne _byte
    jsr decode_header
    lda scratch
    cmp header_mark
    bne _again
    jsr sum_header
    cmp header_checksum
    beq _found
    pla
    lda #bad_header
    pha
_again:
    dec tries
    bne _next
    pla
    jmp end_job
_found:
    pla
    rts

; Give in A what the header's checksum should be.
.section
sum_header:
    lda header_id
    eor header_id+1
    eor header_track
    eor header_sector
    rts

; Wait until the header of the job's sector has just gone by. Clobbers A, X and Y.
.section
find_header:
    lda disk_id
    sta header_id
    lda disk_id+1
    sta header_id+1
    ldy #1
    lda (job_place),y
    sta header_sector
    dey
    lda (job_place),y
    sta header_track
; The same for the ID, track and sector in the header's cells.
find_named_header:
    jsr sum_header
    sta header_checksum
    jsr encode_header
; The same for header_code.
find_coded_header:
    ldx #header_tries
; The same, within X sync marks.
find_header_within:
    jsr wait_sync
_byte:
    `next_byte
    lda header_code,y
    cmp disk_byte
    bne _other
    iny
    cpy #header_length
    bne _byte
    rts
_other:
    dex
    bne find_header_within
    lda #no_header
    jmp end_job

; Wait until the data of the job's sector comes. Clobbers A, X and Y.
.section
find_data:
    jsr find_header
; Wait for a sync mark, for about 20 ms at most. The next byte is the first after it. Gives Y = 0 and clobbers A.
wait_sync:
    ldy #0
    lda #256-8
_look:
    bit disk_port
    bpl _found
    dey
    bne _look
    clc
    adc #1
    bne _look
    lda #no_sync
    jmp end_job
_found:
    lda disk_byte
    clv
    ldy #0
    rts

; Write the job's buffer to its sector, and end the job.
.section
write_block:
    lda disk_port
    and #writable
    bne _may
    lda #protected
    jmp end_job
_may:
    jsr find_header                 ; first, as that may end the job, and the buffer must then be as it was
    jsr sum_block
    sta block_checksum
    jsr encode_block
    jsr find_coded_header
    ldx #header_gap
_gap:
    `next_byte
    dex
    bne _gap
    lda #sync_byte                  ; which also makes the port an output
    sta byte_directions
    sta disk_byte
    lda #writing
    sta disk_control
    ldx #sync_length
_sync:
    `next_byte
    dex
    bne _sync
    ldy #write_overflow
_start:
    lda overflow,y
    sta disk_byte
    `next_byte
    iny
    bne _start
_page:
    lda (buffer),y
    sta disk_byte
    `next_byte
    iny
    bne _page
    `next_byte
    jsr read_mode
    jsr restore_block
    jmp end_job_well

; Compare the job's sector with its buffer, and end the job.
.section
verify_block:
    jsr find_header
    jsr sum_block
    sta block_checksum
    jsr encode_block
    jsr find_coded_header
    jsr wait_sync
    ldx #differs
    ldy #write_overflow
_start:
    `next_byte
    lda disk_byte
    cmp overflow,y
    bne _end
    iny
    bne _start
_page:
    `next_byte
    lda disk_byte
    cmp (buffer),y
    bne _end
    iny
    cpy #$fd                        ; the rest is padding
    bne _page
    ldx #job_done
_end:
    stx tries
    jsr restore_block
    lda tries
    jmp end_job

; Stop writing. Clobbers A.
.section
read_mode:
    lda disk_control
    ora #read_mode_bits
    sta disk_control
    lda #0
    sta byte_directions
    rts

; Fill the track with sync. It is left writing. Clobbers A, X and Y.
.section
fill_with_sync:
    lda #sync_byte
    bne _fill                       ; always
; The same with gap bytes.
erase_track:
    lda #gap_byte
_fill:
    jsr write_mode
    ldx #40                         ; pages, which is more than any track holds
    ldy #0
_bytes:
    `next_byte
    dey
    bne _bytes
    dex
    bne _bytes
    rts

; Start writing byte A. Clobbers A.
.section
write_mode:
    sta disk_byte
    lda #$ff
    sta byte_directions
    lda #writing
    sta disk_control
    rts
