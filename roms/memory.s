; The KERNAL's cells in RAM and the registers of the chips. Programs PEEK and POKE these, so each is where the
; original has it and holds what the original holds.

; The 6510's own port
.alias cpu_port_direction   $00
.alias cpu_port             $01     ; bits 0-2 bank the ROMs, bit 4 is the tape's PLAY key, bit 5 stops its motor

; Files and the serial bus
.alias io_status            $90     ; BASIC's ST: see the status_ bits below
.alias stop_row             $91     ; the keyboard row that holds RUN/STOP; $7F while that key alone is down
.alias verify_flag          $93     ; 0 while loading, otherwise verifying
.alias byte_is_held         $94     ; bit 7: held_byte has still to be sent
.alias held_byte            $95     ; the byte on its way out to the bus
.alias open_file_count      $98
.alias input_device         $99
.alias output_device        $9a
.alias message_mode         $9d     ; bit 7 shows progress messages, bit 6 shows error numbers
.alias jiffy_clock          $a0     ; 3 bytes, high first, in sixtieths of a second
.alias last_byte_flag       $a3     ; bit 7: the byte being sent ends the file
.alias received_byte        $a4
.alias bit_count            $a5
.alias save_pointer         $ac     ; 2 bytes: the next byte to save
.alias end_address          $ae     ; 2 bytes: one past the last byte loaded or to be saved
.alias tape_buffer_pointer  $b2     ; 2 bytes
.alias file_name_length     $b7
.alias file_number          $b8
.alias secondary_address    $b9
.alias device_number        $ba
.alias file_name_pointer    $bb     ; 2 bytes
.alias tape_motor_lock      $c0
.alias save_address         $c1     ; 2 bytes: the first byte to save
.alias load_address         $c3     ; 2 bytes: where the caller wants a file; also VECTOR's table

; Keyboard and screen editor
.alias previous_key         $c5     ; matrix code seen by the last scan
.alias key_count            $c6     ; keys waiting in key_buffer
.alias reverse_flag         $c7
.alias input_end            $c8     ; column after the last character of the line being read
.alias input_start_row      $c9     ; where the cursor was when input began
.alias input_start_column   $ca
.alias current_key          $cb     ; matrix code seen by this scan
.alias cursor_hidden        $cc     ; 0 lets the interrupt blink the cursor
.alias blink_countdown      $cd
.alias code_under_cursor    $ce
.alias cursor_lit           $cf     ; not 0 while the blink has reversed the cell
.alias reading_screen       $d0     ; not 0 while CHRIN is handing out a line from the screen
.alias screen_line          $d1     ; 2 bytes: address of the cursor's logical line
.alias cursor_column        $d3     ; 0-79, within the logical line
.alias quote_mode           $d4
.alias last_column          $d5     ; 39 or 79: the end of the logical line
.alias cursor_row           $d6     ; 0-24
.alias editor_byte          $d7     ; the character being written or read
.alias insert_count         $d8     ; inserted blanks that are still to be filled
.alias row_table            $d9     ; 26 bytes: each row's page, with bit 7 set if the row starts a logical line
.alias color_line           $f3     ; 2 bytes: screen_line's counterpart in colour RAM
.alias key_table_pointer    $f5     ; 2 bytes
.alias rs232_buffers        $f7     ; 2 addresses, for input and for output; a high byte of 0 means none
.alias source_row           $ac     ; 2 bytes, borrowed from save_pointer while rows move
.alias source_colors        $ae     ; 2 bytes, borrowed from end_address while rows move

.alias cpu_stack            $0100

.alias file_numbers         $0259   ; three tables with a place for each open file
.alias file_devices         $0263
.alias file_secondaries     $026d
.alias key_buffer           $0277   ; 10 bytes
.alias ram_bottom           $0281   ; 2 bytes
.alias ram_top              $0283   ; 2 bytes
.alias timeout_flag         $0285
.alias text_color           $0286
.alias color_under_cursor   $0287
.alias screen_page          $0288
.alias key_buffer_size      $0289
.alias repeat_mode          $028a   ; bit 7: all keys repeat; bit 6: none; otherwise the cursor keys, space and DEL
.alias repeat_countdown     $028b   ; scans until the next repeat
.alias repeat_delay         $028c   ; scans until repeating starts
.alias shift_keys           $028d   ; see the modifier_ bits below
.alias previous_shift_keys  $028e
.alias decode_key_vector    $028f   ; 2 bytes
.alias charset_locked       $0291   ; bit 7: SHIFT with the Commodore key does nothing
.alias push_rows_down       $0292   ; not 0 while the user types: a growing line then pushes the rows below it down
.alias rs232_control        $0293   ; this and the next three bytes come from the file's name
.alias rs232_speed          $0295   ; 2 bytes
.alias rs232_status         $0297
.alias rs232_bit_count      $0298
.alias rs232_bit_time       $0299   ; 2 bytes, in cycles
.alias rs232_input_end      $029b   ; offsets in the two buffers
.alias rs232_input_start    $029c
.alias rs232_output_start   $029d
.alias rs232_output_end     $029e
.alias rs232_interrupts     $02a1
.alias new_row              $02a5   ; the row being opened for a line that grows
.alias pal_flag             $02a6   ; 1 on a PAL machine, 0 on NTSC

.alias kernal_vectors       $0314
.alias kernal_vectors_size  32
.alias irq_vector           $0314
.alias brk_vector           $0316
.alias nmi_vector           $0318
.alias open_vector          $031a
.alias close_vector         $031c
.alias chkin_vector         $031e
.alias chkout_vector        $0320
.alias clrchn_vector        $0322
.alias chrin_vector         $0324
.alias chrout_vector        $0326
.alias stop_vector          $0328
.alias getin_vector         $032a
.alias clall_vector         $032c
.alias load_vector          $0330
.alias save_vector          $0332
.alias tape_buffer          $033c
.alias tape_buffer_size     192

; What the other ROMs offer
.alias cartridge_cold_vector $8000
.alias cartridge_warm_vector $8002
.alias cartridge_mark        $8004
.alias language_cold_vector  $a000
.alias language_warm_vector  $a002

; VIC-II
.alias vic                  $d000
.alias vic_control_1        $d011   ; bit 7 is the ninth bit of the raster line
.alias vic_raster           $d012
.alias vic_memory           $d018   ; bit 1 picks the lower-case character set

.alias sid_volume           $d418
.alias color_ram            $d800

; CIA 1: keyboard and the 60 Hz interrupt
.alias cia1_port_a          $dc00   ; a 0 bit selects a keyboard row
.alias cia1_port_b          $dc01   ; a 0 bit is a key down in a selected row
.alias cia1_direction_a     $dc02
.alias cia1_direction_b     $dc03
.alias cia1_timer_a         $dc04
.alias cia1_timer_b         $dc06
.alias cia1_tod_tenths      $dc08   ; the time-of-day clock
.alias cia1_tod_seconds     $dc09
.alias cia1_interrupts      $dc0d
.alias cia1_control_a       $dc0e
.alias cia1_control_b       $dc0f

; CIA 2: serial bus and video bank
.alias cia2_port_a          $dd00
.alias cia2_port_b          $dd01   ; the user port
.alias cia2_direction_a     $dd02
.alias cia2_direction_b     $dd03
.alias cia2_interrupts      $dd0d
.alias cia2_control_a       $dd0e
.alias cia2_control_b       $dd0f

; For a CIA's interrupt register
.alias disable_interrupts   %01111111
.alias enable_timer_a       %10000001

; Bits of a CIA's control registers
.alias timer_start          $01
.alias timer_one_shot       $08
.alias timer_load           $10
.alias tod_at_50_hz         $80

; Bits of io_status
.alias status_write_timeout $01
.alias status_read_timeout  $02
.alias status_mismatch      $10
.alias status_end_of_file   $40
.alias status_no_device     $80

; Bits of shift_keys
.alias modifier_shift       1
.alias modifier_commodore   2
.alias modifier_control     4

; Devices. Those from first_serial_device up are on the serial bus.
.alias keyboard_device      0
.alias tape_device          1
.alias rs232_device         2
.alias screen_device        3
.alias first_serial_device  4

.alias jam_opcode           $02     ; fills what no code may reach

.alias screen_columns       40
.alias screen_rows          25
