; The KERNAL's public calls, and the RAM vectors by which programs take some of them over.
; Each call is described where it is carried out.

.section at $ff80
    .byte 3                         ; the revision of the original that this KERNAL behaves like
cint:           jmp init_video
ioinit:         jmp init_chips
ramtas:         jmp init_memory
restor:         jmp restore_vectors
kernal_vector:  jmp copy_vectors
setmsg:         jmp set_message_mode
second:         jmp send_listen_secondary
tksa:           jmp send_talk_secondary
memtop:         jmp access_ram_top
membot:         jmp access_ram_bottom
scnkey:         jmp scan_keyboard
settmo:         jmp set_timeout_flag
acptr:          jmp bus_receive
ciout:          jmp bus_write
untlk:          jmp bus_untalk
unlsn:          jmp bus_unlisten
listen:         jmp bus_listen
talk:           jmp bus_talk
readst:         jmp read_io_status
setlfs:         jmp describe_file
setnam:         jmp name_file
kernal_open:    jmp (open_vector)
kernal_close:   jmp (close_vector)
chkin:          jmp (chkin_vector)
chkout:         jmp (chkout_vector)
clrchn:         jmp (clrchn_vector)
chrin:          jmp (chrin_vector)
chrout:         jmp (chrout_vector)
kernal_load:    jmp start_load
kernal_save:    jmp start_save
settim:         jmp set_jiffy_clock
rdtim:          jmp read_jiffy_clock
kernal_stop:    jmp (stop_vector)
getin:          jmp (getin_vector)
clall:          jmp (clall_vector)
udtim:          jmp tick_clock
kernal_screen:  jmp get_screen_size
plot:           jmp access_cursor
iobase:         jmp get_io_base

.section at $fffa
    .word nmi_entry, power_on, irq_entry

; RESTOR: put the defaults in the RAM vectors. Clobbers A, X, Y.
.section at $fd15
restore_vectors:
    clc
    ldx #<default_kernal_vectors
    ldy #>default_kernal_vectors
; VECTOR: copy the RAM vectors to (C set) or from (C clear) the 32 bytes at X/Y. Clobbers A, Y.
copy_vectors:
    jmp exchange_vectors

; The rest of copy_vectors.
.section
exchange_vectors:
    stx load_address
    sty load_address+1
    ldy #kernal_vectors_size-1
_next:
    bcs _copy_out
    lda (load_address),y
    sta kernal_vectors,y
    bcc _copied
_copy_out:
    lda kernal_vectors,y
    sta (load_address),y
_copied:
    dey
    bpl _next
    rts

; The defaults of the RAM vectors.
.section at $fd30
default_kernal_vectors:
    .word default_irq, warm_start, default_nmi
    .word open_file, close_file, select_input, select_output, release_channels
    .word read_channel, write_channel, test_stop_key, poll_channel, forget_files
    .word warm_start                ; free for programs
    .word load_file, save_file
