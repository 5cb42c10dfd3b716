; Cold and warm start.

.alias jmp_opcode $4c

; The KERNAL starts BASIC through these. Vectors hold the addresses of the ROM map, because programs compare them
; with those numbers and POKE them back.
.section at $A000
    .word $e394             ; cold_start
    .word $e37b             ; restart_basic

; After RUN/STOP with RESTORE, or a BRK: back to READY with the program and its variables intact. Does not return.
.section at $E37B
restart_basic:
    jsr drop_channel
    jsr reset_stack
    cli
    jmp finish

; Set BASIC up from nothing. Cartridges do the first steps themselves and join at a later one. Does not return.
.section at $E394
cold_start:
    jsr restore_basic_vectors

; The same, leaving the vectors alone.
cold_start_after_vectors:
    jsr set_up_basic

; The same from the start-up message on.
cold_start_at_banner:
    jsr greet

; The same from READY on.
cold_start_after_banner:
    jmp restart_basic

; Put the defaults in $0300-$030B. Clobbers A and X.
.section at $E453
restore_basic_vectors:
    ldx #default_basic_vectors_end-default_basic_vectors-1
_next:
    lda default_basic_vectors,x
    sta error_vector,x
    dex
    bpl _next
    rts

; The defaults of $0300-$030B, which programs copy too.
.section at $E447
default_basic_vectors:
    .word handle_error
    .word read_command
    .word $a57c             ; tokenise
    .word list_byte
    .word fetch_statement
    .word fetch_operand
default_basic_vectors_end:

; Give BASIC's cells their first values, and take all the RAM that the KERNAL offers. Clobbers A, X and Y.
.section at $E3BF
set_up_basic:
    ldx #chrget_image_end-chrget_image-1
_fetcher:
    lda chrget_image,x
    sta chrget,x
    dex
    bpl _fetcher
    ldx #packed_size-1      ; a byte too many for the two vectors, which does no harm
_seed:
    lda constant_seed,x
    sta rnd_seed,x
    lda default_conversions,x
    sta conversion_vectors,x
    dex
    bpl _seed
    ldx #2
_jump:
    lda default_usr_jump,x
    sta usr_jump,x
    dex
    bpl _jump
    sta dispatch-1          ; the JMP, for machine code
    sec
    jsr memtop
    stx memory_top
    sty memory_top+1
    stx strings_start
    sty strings_start+1
    sec
    jsr membot
    stx program_start
    sty program_start+1
    lda #0
    sta channel
    sta last_temporary+1
    ldx #temporaries
    stx next_temporary
    tay
    sta (program_start),y   ; the interpreter takes this for the end of a line before the first
    inc program_start
    bne _done
    inc program_start+1
_done:
    rts

; For conversion_vectors.
.section
default_conversions:
    .word $b1aa             ; fac_to_signed_word
    .word $b391             ; return_signed_word

; Until a program puts its own address there, USR is ILLEGAL QUANTITY.
.section
default_usr_jump:
    .byte jmp_opcode
    .word $b248             ; illegal_quantity

; Print the start-up message, then do as NEW does. Clobbers A, X and Y.
.section at $E422
greet:
    lda #<banner_text
    ldy #>banner_text

; The same with the message at A/Y.
greet_with:
    jsr print_text

; The same from the count of free bytes on.
print_free_bytes:
    sec
    lda memory_top
    sbc program_start
    tax
    lda memory_top+1
    sbc program_start+1
    jsr print_unsigned
    `print bytes_free_text
    jmp erase_program

; The start-up message. The count of free bytes goes between its two parts. Extensions print its second
; line after a first of their own, so that is where the original has it.
.section at $E473
banner_text:
    .byte clear_code, return_code, "       **** C64EMU BASIC V2 ****   ", return_code, return_code
    .byte " 64K RAM SYSTEM  ", 0

; The second part of the start-up message.
.section at $E460
bytes_free_text:
    .byte " BASIC BYTES FREE", return_code, 0
