; The drive's RAM and chips, as the code that programs send to a 1541 expects to find them.
;
; This ROM holds no DOS: that is on the host, and the drive's CPU only runs while a program's own code does. What is
; here is the disk controller, and the routines and tables that such code borrows. `entries.txt` has their addresses.

.alias jobs             $00         ; for each buffer: a job if bit 7 is set, and otherwise the last one's result
.alias job_places       $06         ; and the track and sector of each
.alias disk_id          $12
.alias header_id        $16         ; the header that was last read, or looked for
.alias header_track     $18
.alias header_sector    $19
.alias header_checksum  $1a
.alias drive_state      $20
.alias head_track       $22
.alias header_code      $24         ; ten bytes: a header in GCR
.alias plain_buffer     $2e         ; a pointer, to the page of a block while it is encoded or decoded
.alias code_page_after  $2f         ; plain_buffer's high byte: where encode_group goes on at the end of a page
.alias buffer           $30         ; a pointer
.alias job_place        $32         ; a pointer into job_places
.alias code_index       $34         ; how far the GCR in `buffer` has been read or written
.alias byte_index       $36         ; and the plain bytes
.alias block_mark       $38         ; the first byte of the block that was read
.alias header_mark      $39
.alias block_checksum   $3a
.alias active_drive     $3e
.alias job_number       $3f
.alias track_sectors    $43
.alias scratch          $44
.alias job_code         $45         ; the job that is under way, less `queued`
.alias data_mark        $47
.alias motor_ticks      $48         ; interrupts until the motor stops
.alias job_stack        $49         ; the stack pointer to which a job returns
.alias tries            $4b
.alias code_after_page  $4e         ; where decode_group goes on at the end of a page
.alias code_after_index $4f
.alias plain            $52         ; four bytes,
.alias coded            $56         ; and the five that stand for them
.alias retries          $6a
.alias code_pointer     $6f
.alias attention        $7c         ; not 0 once the computer has pulled ATN
.alias drive_number     $7f
.alias track            $80
.alias sector           $81
.alias bus_byte         $85
.alias bus_bits         $98
.alias buffer_pointers  $99
.alias command_pointer  $a3
.alias more_to_come     $f8         ; 0 if the last byte came with EOI
.alias buffer_number    $f9
.alias overflow         $0100       ; its end holds the 69 bytes by which a block in GCR outgrows its buffer
.alias read_overflow    $ba
.alias write_overflow   $bb
.alias command          $0200
.alias last_job         $024d

.alias stack_top        $45
.alias buffer_count     6
.alias first_buffer     $03         ; its page

; Jobs, and their results.
.alias queued           $80
.alias job_read         $80
.alias job_write        $90
.alias job_verify       $a0
.alias job_seek         $b0
.alias job_bump         $c0
.alias job_jump         $d0
.alias job_execute      $e0
.alias job_code_bits    $70
.alias job_done         1
.alias no_header        2
.alias no_sync          3
.alias no_data          4
.alias bad_data         5
.alias differs          7
.alias protected        8
.alias bad_header       9
.alias wrong_id         11

; What is on a track.
.alias sync_byte        $ff
.alias gap_byte         $55
.alias usual_header_mark 8
.alias usual_data_mark  7

; For the interrupt registers of either VIA.
.alias all_flags        $7f
.alias enable           $80
.alias timer_flag       $40

; VIA 1. A line that is low reads as 1, and a 1 pulls it low.
.alias bus_port         $1800
.alias bus_port_a       $1801
.alias bus_directions   $1802
.alias bus_directions_a $1803
.alias bus_control      $180c
.alias bus_flags        $180d
.alias bus_enable       $180e
.alias data_in          $01
.alias data_out         $02
.alias clock_in         $04
.alias clock_out        $08
.alias atn_answer       $10
.alias atn_flag         $02

; VIA 2.
.alias disk_port        $1c00       ; bit 7 is 0 in a sync mark
.alias disk_byte        $1c01
.alias disk_directions  $1c02
.alias byte_directions  $1c03
.alias tick_low         $1c04
.alias tick_high        $1c05
.alias disk_modes       $1c0b
.alias disk_control     $1c0c
.alias disk_flags       $1c0d
.alias disk_enable      $1c0e
.alias stepper          $03
.alias motor            $04
.alias light            $08
.alias writable         $10
.alias bit_rate         $60
.alias reading          $ee         ; for disk_control; each byte sets V
.alias writing          $ce
.alias read_mode_bits   $e0         ; CB2 is high
.alias resting          $ec         ; V is left alone

; A write to here calls the DOS: see c64emu/drive/calls.py.
.alias doorbell         $8000
.alias hand_back        0
.alias call_report      1
.alias call_reset       2
.alias call_command     3
.alias call_open        4

; Wait for the next byte from or to the disk.
.macro next_byte
_wait:
    bvc _wait
    clv
.macend
