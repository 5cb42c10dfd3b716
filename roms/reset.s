; Power-on, and the routines that put the chips, low memory and the editor into their starting state.

.alias pal_jiffy_cycles     16421   ; timer values for 60 interrupts a second
.alias ntsc_jiffy_cycles    17045
.alias usual_ram_bottom     $0800
.alias key_buffer_room      10

; Reset: hand over to a cartridge if there is one, otherwise set everything up and start BASIC. Does not return.
.section at $fce2
power_on:
    sei
    cld
    ldx #$ff
    txs
    jsr find_cartridge
    bne restart_without_cartridge
    jmp (cartridge_cold_vector)
; The same without looking for a cartridge.
restart_without_cartridge:
    jmp restart_from_chips

; Programs enter this at any step, to leave out the ones before it. Does not return.
.section at $fcf2
restart_from_chips:
    jsr init_chips
restart_from_memory:
    jsr init_memory
restart_from_vectors:
    jsr restore_vectors
restart_from_video:
    jsr init_video
    cli
restart_language:
    jmp (language_cold_vector)

; RUN/STOP with RESTORE, and BRK: reset vectors, chips and screen, but keep the program. Does not return.
.section at $fe66
warm_start:
    jsr restore_vectors
; The same, leaving the vectors alone.
warm_start_from_chips:
    jsr init_chips
; The same, leaving the CIAs alone too.
warm_start_from_editor:
    jsr init_editor
; The same, leaving the screen alone too.
warm_start_language:
    jmp (language_warm_vector)

; Set Z if a cartridge, or RAM dressed as one, carries the mark "CBM80". Clobbers A, X.
.section at $fd02
find_cartridge:
    ldx #5
_compare:
    lda _mark-1,x
    cmp cartridge_mark-1,x
    bne _done
    dex
    bne _compare
_done:
    rts
_mark:
    .byte $c3, $c2, $cd, "80"

; RAMTAS: clear pages 0, 2 and 3, and find where RAM ends. Clobbers A, X, Y.
; One byte of each page is tried and put back, so a program in memory survives a reset.
.section at $fd50
init_memory:
    lda #0
    tay
_clear:
    sta $0002,y
    sta $0200,y
    sta $0300,y
    iny
    bne _clear
    lda #<tape_buffer
    sta tape_buffer_pointer
    ldx #>tape_buffer
    stx tape_buffer_pointer+1
    lda #>usual_ram_bottom
    sta save_address+1
_try_page:
    inc save_address+1
    lda (save_address),y
    eor #$ff
    sta (save_address),y
    cmp (save_address),y
    bne _found_end
    eor #$ff
    sta (save_address),y
    bcs _try_page                   ; always
_found_end:
    ldx #0
    ldy save_address+1
; Make X/Y the end of RAM, then as place_ram_and_screen.
set_ram_bounds:
    stx ram_top
    sty ram_top+1
; Start RAM at $0800, and have the editor write to $0400. Clears C; clobbers A.
place_ram_and_screen:
    lda #>usual_ram_bottom
    sta ram_bottom+1
    lsr
    sta screen_page
    rts

; IOINIT: quieten the CIAs and the SID, bank the ROMs in and start the 60 Hz interrupt. Leaves X = $FF; clobbers A.
.section
init_chips:
    ldx #disable_interrupts         ; which is also stop_key_row
    stx cia2_interrupts
    stx cia1_interrupts
    stx cia1_port_a
    ldx #timer_one_shot             ; and stopped
    stx cia1_control_a
    stx cia1_control_b
    stx cia2_control_a
    stx cia2_control_b
    dex                             ; the bus is released, and the VIC sees the lowest 16 KiB
    stx cia2_port_a
    lda #%00111111                  ; only the bus's CLOCK and DATA come in
    sta cia2_direction_a
    ldx #0
    stx sid_volume
    stx cia1_direction_b
    stx cia2_direction_b
    dex
    stx cia1_direction_a
    clc
    lda port_default
    sta cpu_port
    lda #%00101111
    sta cpu_port_direction
    jmp start_jiffy_timer

; POKE 64982,53 in a copy of the ROM keeps that copy banked in.
.section at $fdd6
port_default:
    .byte %11100111

; Run CIA 1's timer A at 60 Hz for this machine's clock, with its interrupt on. Clobbers A.
.section
start_jiffy_timer:
    lda pal_flag
    bne _pal
    lda #<ntsc_jiffy_cycles
    sta cia1_timer_a
    lda #>ntsc_jiffy_cycles
    bne _set                        ; always
_pal:
    lda #<pal_jiffy_cycles
    sta cia1_timer_a
    lda #>pal_jiffy_cycles
_set:
    sta cia1_timer_a+1
; The same, with the timer's value as it stands.
run_jiffy_timer:
    lda #enable_timer_a
    sta cia1_interrupts
    lda cia1_control_a
    and #tod_at_50_hz
    ora #timer_load|timer_start
    sta cia1_control_a
    jmp pull_clock

; CINT: reset the video chip and the editor, and find out whether the machine is PAL or NTSC. Clobbers A, X, Y.
; A PAL frame has 312 raster lines and an NTSC frame at most 263, so the last line of a frame tells them apart.
.section at $ff5b
init_video:
    jsr init_editor
; The same without the editor.
find_video_standard:
    php
    sei
_upper_lines:
    bit vic_control_1
    bpl _upper_lines
_lower_lines:
    lda vic_raster
    cmp #<288
    bit vic_control_1
    bpl _frame_ended
    bcc _lower_lines
_frame_ended:
    lda #0
    rol
    sta pal_flag
    plp
    jmp start_jiffy_timer

; Reset the video chip and the editor's settings, and clear the screen. Clobbers A, X, Y.
.section
init_editor:
    lda #first_blink_delay
    sta cursor_hidden
    sta blink_countdown
    lda #<decode_key
    sta decode_key_vector
    lda #>decode_key
    sta decode_key_vector+1
    lda #key_buffer_room
    sta key_buffer_size
    sta repeat_delay
    lda #repeat_interval
    sta repeat_countdown
    lda text_color_default
    sta text_color
    lda #0
    sta cursor_lit
    sta charset_locked
    jsr init_vic
    jmp clear_screen

; Light blue. Programs POKE it in a copy of the ROM.
.section at $e535
text_color_default:
    .byte 14

; As init_vic, and home the cursor. Clobbers A, X, Y.
.section at $e59a
init_vic_and_home:
    jsr init_vic
    jmp home_cursor

; Put the defaults in the video registers, and go back to keyboard and screen. Clobbers A, X.
.section at $e5a0
init_vic:
    jsr use_default_devices
; The same for the video registers alone.
init_all_vic_registers:
    ldx #vic_defaults_end-vic_defaults
; The same for the first X of them.
init_vic_registers:
    lda vic_defaults-1,x
    sta vic-1,x
    dex
    bne init_vic_registers
    rts

; The defaults of the video registers, in their order.
.section at $ecb9
vic_defaults:
    .byte 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0     ; sprite positions
    .byte $9b, $37                  ; text mode with 25 rows; raster compare on line 311
    .byte 0, 0, 0                   ; light pen; no sprites
    .byte $08, 0                    ; 40 columns; no tall sprites
    .byte $14                       ; screen at $0400, upper-case characters
    .byte $0f, 0                    ; no interrupts pending or enabled
    .byte 0, 0, 0, 0, 0             ; sprite priority, modes and collisions
    .byte 14, 6, 1, 2, 3            ; border and background colours
    .byte 4, 0, 1, 2, 3, 4, 5, 6, 7         ; sprite colours; that of the last is the L of run_keys, which follows
.alias vic_defaults_end ^+1         ; ^ is this address

; MEMTOP: read (C set) or set (C clear) the end of the RAM that programs may use, in X/Y.
.section at $fe25
access_ram_top:
    bcc _set
    ldx ram_top
    ldy ram_top+1
_set:
    stx ram_top
    sty ram_top+1
    rts

; MEMBOT: the same for its start.
.section at $fe34
access_ram_bottom:
    bcc _set
    ldx ram_bottom
    ldy ram_bottom+1
_set:
    stx ram_bottom
    sty ram_bottom+1
    rts

; IOBASE: the address of the first CIA, in X/Y.
.section at $e500
get_io_base:
    ldx #<cia1_port_a
    ldy #>cia1_port_a
    rts
