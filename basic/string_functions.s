; The functions that take or give strings. Each gets its argument as the value, leaves its result there, and clobbers
; A, X and Y.

; As take_string, but the length is in Y too, and the value counts as a number from now on. Clobbers X.
.section at $B782
take_length:
    jsr take_string
    ldx #0
    stx value_type
    tay
    rts

; LEN(string)
.section
len_function:
    jsr take_string
    tay
    jmp return_byte

; ASC(string)
.section at $B78B
asc_function:
    jsr take_length
    beq _empty              ; POKE 46991,5 in a copy of the ROM shortens this branch, so that ASC("") is 0
    ldy #0
    lda (pointer),y
    tay
    jmp return_byte
_empty:
    jmp illegal_quantity

; CHR$(code)
.section
chr_function:
    jsr fac_to_byte
    txa
    pha
    lda #1
    jsr reserve_string
    pla
    ldy #0
    sta (string_address),y
    jmp push_temporary

; STR$(number)
.section
str_function:
    jsr format_number
    jmp string_at

; VAL(string). The number is read where the string lies, with a zero put after it meanwhile.
.section at $B7B2
val_function:
    jsr take_string

; The same for the A characters at `pointer`.
value_of_characters:
    ldx pointer
    tay
    bne _read
    jmp return_byte
_read:
    `push_word text_pointer
    stx text_pointer
    stx other_pointer
    lda pointer+1
    sta text_pointer+1
    sta other_pointer+1
    sty held_word
    lda (other_pointer),y
    pha
    lda #0
    sta (other_pointer),y
    sta value_type
    jsr chrgot
    jsr parse_number
    pla
    ldy held_word
    sta (other_pointer),y
    `pull_word text_pointer
    rts

; LEFT$(string, count), RIGHT$(string, count) and MID$(string, start[, count]).
; In: the function's token on the stack, and the text on the opening bracket. Out: the value.
.section
substring_function:
    jsr evaluate_next
    cpx #comma_code
    bne _syntax
    jsr require_string
    `push_word descriptor
    jsr next_byte
    stx held_word           ; the second argument
    ldy #255
    cmp #comma_code
    bne _counted
    tsx
    lda cpu_stack+3,x
    cmp #token_mid
    bne _syntax
    lda held_word
    `pad_stack              ; with the second argument
    `spend_x pace_third_argument
    jsr next_byte
    `unpad_stack
    sta held_word
    txa
    tay
_counted:
    sty held_word+1         ; the most characters to take
    jsr skip_close_bracket
    `pull_word source_descriptor
    pla
    cmp #token_mid+1
    bcs _syntax
    jmp cut_string
_syntax:
    jmp syntax_error

; Make the value the part of the string at source_descriptor that the function in A asks for.
; In: held_word = its second argument; held_word+1 = its third, or 255; Y = 0.
.section
cut_string:
    ldx held_word
    cmp #token_right
    beq _right
    bcs _middle
    stx held_word+1
    ldx #0
    beq _from_offset        ; always
_right:
    lda (source_descriptor),y
    sbc held_word
    tax
    bcs _from_offset
    ldx #1
_middle:
    txa
    beq _refused
    dex
_from_offset:
    stx held_word           ; the characters to pass over
    lda (source_descriptor),y
    sec
    sbc held_word
    bcs _some_left
    tya
_some_left:
    cmp held_word+1
    bcc _reserve
    lda held_word+1
_reserve:
    jsr reserve_string
    jsr take_source
    lda held_word
    `add_to pointer
    lda string_length
    jmp finish_string
_refused:
    jmp illegal_quantity

; FRE(anything): the free bytes after collecting garbage, as a signed word.
.section
fre_function:
    bit value_type
    bpl _collect
    jsr take_string
_collect:
    jsr collect_garbage
    sec
    lda strings_start
    sbc arrays_end
    tay
    lda strings_start+1
    sbc arrays_end+1
    jmp return_signed_word
