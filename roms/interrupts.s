; IRQ, BRK and NMI, the jiffy clock and the RUN/STOP key.

.alias break_flag       $10         ; in the status byte that BRK pushes
.alias tape_play_key    $10         ; bits of cpu_port
.alias tape_motor_off   $20
.alias stop_key_row     %01111111   ; for cia1_port_a; selected between scans
.alias stop_key_alone   %01111111   ; what cia1_port_b then reads
.alias shift_key_rows   %10111101
.alias jiffies_per_day  24*60*60*60

; Push A, X and Y, then go through the IRQ vector, or the BRK vector if that was the cause.
; Raster programs count on reaching their handler 29 cycles from here.
.section at $ff48
irq_entry:
    `push_registers
    tsx
    lda #break_flag
    and cpu_stack+4,x
    beq _hardware
    jmp (brk_vector)
_hardware:
    jmp (irq_vector)

; What happens 60 times a second: the clock, the cursor's blink, the tape motor and the keyboard scan.
; Ends as leave_irq does.
.section at $ea31
default_irq:
    jsr tick_clock
; The same without the clock and RUN/STOP.
irq_without_clock:
    lda cursor_hidden
    bne irq_without_cursor
    dec blink_countdown
    bne irq_without_cursor
    jsr blink_cursor
; The same without the cursor either.
irq_without_cursor:
    lda cpu_port
    and #tape_play_key|tape_motor_off
    cmp #tape_play_key|tape_motor_off
    bne _motor_may_change
    lda #0
    sta tape_motor_lock
    jmp irq_keyboard_only
_motor_may_change:
    jsr switch_tape_motor
    jmp irq_keyboard_only

; The same with only the keyboard scan.
.section at $ea7b
irq_keyboard_only:
    jsr scan_keyboard
; Let CIA 1 know that its interrupt has been seen, then as leave_irq.
acknowledge_irq:
    lda cia1_interrupts
; Pull Y, X and A, and return from the interrupt.
leave_irq:
    `pull_registers
    rti

; Stop the tape motor if PLAY is up; start it if PLAY is down and no program has locked it. Clobbers A.
.section
switch_tape_motor:
    lda #tape_play_key
    and cpu_port
    beq _playing
    lda #tape_motor_off
    ora cpu_port
    bne _set                        ; always
_playing:
    lda tape_motor_lock
    bne _done
    lda #tape_motor_off-1
    and cpu_port
_set:
    sta cpu_port
_done:
    rts

; An NMI goes through its vector with nothing pushed.
.section at $fe43
nmi_entry:
    sei
    jmp (nmi_vector)
; RESTORE starts a cartridge's warm start or, together with RUN/STOP, ours. An NMI from CIA 2 is switched off.
default_nmi:
    `push_registers
    jmp examine_nmi

; The rest of default_nmi, with A, X and Y on the stack.
.section
examine_nmi:
    lda #disable_interrupts
    sta cia2_interrupts
    bit cia2_interrupts
    bmi _leave
    jsr find_cartridge
    beq _cartridge
    `spend_x 40                     ; pace
; The same once there is no cartridge.
restore_if_stopped:
    jsr sample_stop_key
    jsr kernal_stop
    bne _leave
    jmp warm_start
_cartridge:
    jmp (cartridge_warm_vector)
_leave:
    jmp leave_nmi

; Pull Y, X and A, and return from the interrupt.
.section at $febc
leave_nmi:
    `pull_registers
; Return from the interrupt with nothing to pull.
ignore_nmi:
    rti

; UDTIM: advance the clock by a jiffy, back to zero once it has passed 24 hours, and sample RUN/STOP. Clobbers A, X.
.section at $f69b
tick_clock:
    inc jiffy_clock+2
    bne _counted
    inc jiffy_clock+1
    bne _counted
    inc jiffy_clock
_counted:
    lda jiffy_clock
    cmp #jiffies_per_day/$10000
    bcs _late
    `spend_x 21                     ; pace
    beq sample_stop_key             ; always
_late:
    jsr wrap_clock
    jmp sample_stop_key
.advance $f6bc, jam_opcode
; Note in stop_row, and in A, which keys of RUN/STOP's row are down. Clobbers X.
; SHIFT with RUN/STOP is the RUN key, so nothing is noted while a key in the rows of the SHIFT keys is down too.
sample_stop_key:
    lda cia1_port_b
    bmi _note
    ldx #shift_key_rows
    stx cia1_port_a
    ldx cia1_port_b
    sta cia1_port_a
    inx
    bne _done
_note:
    sta stop_row
_done:
    rts

; Set the clock to zero if it is past 24 hours. Clobbers A, X.
.section
wrap_clock:
    lda #<jiffies_per_day
    cmp jiffy_clock+2
    lda #[jiffies_per_day/$100]&$ff
    sbc jiffy_clock+1
    lda #jiffies_per_day/$10000
    sbc jiffy_clock
    bcs _done
    lda #0
    sta jiffy_clock
    sta jiffy_clock+1
    sta jiffy_clock+2
_done:
    rts

; RDTIM: the clock in A (low), X and Y (high). Enables interrupts.
.section
read_jiffy_clock:
    sei
    ldy jiffy_clock
    ldx jiffy_clock+1
    lda jiffy_clock+2
    cli
    rts

; SETTIM: set the clock from A (low), X and Y (high). Enables interrupts.
.section
set_jiffy_clock:
    sei
    sty jiffy_clock
    stx jiffy_clock+1
    sta jiffy_clock+2
    cli
    rts

; STOP: set Z if RUN/STOP is down, and then also release the channels and empty the key buffer.
; Otherwise A is the key's row, and X and Y are kept.
.section at $f6ed
test_stop_key:
    lda stop_row
; POKE 808,239 aims the vector here. BASIC is then never stopped, but the NMI, which has the row in A, still is.
test_stop_row:
    cmp #stop_key_alone
    beq _stopped
    rts
_stopped:
    jmp handle_stop_key

; Release the channels and empty the key buffer. Sets Z and C; clobbers A, X.
.section
handle_stop_key:
    jsr clrchn
    lda #0
    sta key_count
    sec
    rts

; Where other POKEs to 808 aim the vector. Each clears Z, so that neither RUN/STOP nor RESTORE does anything, and
; leaves the value in Y with which it garbles LIST on the original. They clobber A.
.section at $f6e1
never_stop_225:
    ldy #120
    rts

; The same for POKE 808,234.
.section at $f6ea
never_stop_234:
    ldy #88
    rts

; The same for POKE 808,251 and 254.
.section at $f6fe
never_stop:
    ldy #0
    lda #$ff
    rts
