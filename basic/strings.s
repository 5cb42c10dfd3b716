; Strings: their space, their descriptors, assignment, concatenation and comparison.
;
; A descriptor is a length and an address. A literal in a program is used where it stands; any other string has its
; characters in the string space, which grows downwards until collect_garbage packs it. A string that no variable
; holds has its descriptor among the temporaries, and whoever uses such a value releases it.

.alias descriptor_size 3

; Reserve A bytes of string space.
; Out: string_length; the address in string_address, string_cursor and X/Y. Keeps A and `descriptor`.
.section
reserve_string:
    sta string_length
    jsr _below_strings
    bcs _fits
    jsr collect_garbage
    jsr _below_strings
    bcs _fits
    jmp out_of_memory
_fits:
    stx strings_start
    sty strings_start+1
    stx string_address
    sty string_address+1
    stx string_cursor
    sty string_cursor+1
    lda string_length
    rts

; Out: X/Y = where the string would start; C set if that is clear of the arrays.
_below_strings:
    lda strings_start
    sec
    sbc string_length
    tax
    lda strings_start+1
    sbc #0
    tay
    cpx arrays_end
    sbc arrays_end+1
    rts

; Add the string whose descriptor is at source_descriptor to the one being made. Clobbers A and Y.
.section
append_source:
    ldy #2
    lda (source_descriptor),y
    sta pointer+1
    dey
    lda (source_descriptor),y
    sta pointer
    dey
    lda (source_descriptor),y

; The same for the A characters at `pointer`.
append_characters:
    tay
    beq _done
    pha
    bne _count              ; always
_character:
    lda (pointer),y
    sta (string_cursor),y
_count:
    dey
    bne _character
    lda (pointer),y
    sta (string_cursor),y
    pla
    `add_to string_cursor
_done:
    rts

; Make the text at A/Y, up to a zero or a quote, the value. Clobbers A, X and Y.
.section at $B499
string_at:
    sta string_address
    sty string_address+1
    ldy #$ff
_measure:
    iny
    lda (string_address),y
    beq string_of_length
    cmp #quote_code
    bne _measure

; Make the Y characters at string_address the value. They are copied if they lie below the screen, in a buffer
; that will be used again. Clobbers A, X and Y.
string_of_length:
    sty string_length
    tya                     ; pace
    tax
    inx
    `spend_by_x
    ldx string_address+1
    cpx #>input_buffer+1
    bcs push_temporary
    txa
    pha
    lda string_address
    pha
    tya
    jsr reserve_string
    `pull_word pointer
    lda string_length

; Add the A characters at `pointer` to the string being made, and make that the value. Clobbers A, X and Y.
finish_string:
    jsr append_characters

; Make the string in string_length and string_address the value, as a temporary. Clobbers A, X and Y.
push_temporary:
    ldx next_temporary
    cpx #temporaries_end
    beq too_complex
    lda string_length
    sta 0,x
    lda string_address
    sta 1,x
    lda string_address+1
    sta 2,x
    stx descriptor
    stx last_temporary
    inx
    inx
    inx
    stx next_temporary
    ldy #0
    sty descriptor+1
    sty fac_extra
    dey
    sty value_type
    rts

; Raise FORMULA TOO COMPLEX. Does not return.
too_complex:
    ldx #error_too_complex
    jmp raise_error

; Make the text in quotes, the first of which the text is on, the value. The end of the line will do for the second.
; Out: the text just after it, even if that is on a space. Clobbers A, X and Y.
.section
string_literal:
    lda #1
    jsr advance_text
    lda text_pointer
    ldy text_pointer+1
    jsr string_at
    ldy string_length
    lda (text_pointer),y
    beq _ended
    iny
_ended:
    jmp advance_text_by_y

; Use up the value, which must be a string. A temporary is released, and so is its space if nothing was made after it.
; Out: A = the length, with Z to match; the address in `pointer` and X/Y.
.section
take_string:
    bit value_type
    bpl _mismatch

; The same for a value that is known to be a string.
take_checked_string:
    lda descriptor
    ldy descriptor+1

; The same for the string whose descriptor is at A/Y.
take_described_string:
    sta pointer
    sty pointer+1
    ldy #0
    lda (pointer),y
    pha
    iny
    lda (pointer),y
    tax
    iny
    lda (pointer),y
    tay
    lda pointer+1
    bne _done
    lda pointer
    cmp last_temporary
    bne _done
    sta next_temporary
    sbc #descriptor_size
    sta last_temporary
    cpx strings_start
    bne _done
    cpy strings_start+1
    bne _done
    pla
    pha
    `add_to strings_start
_done:
    stx pointer
    sty pointer+1
    pla
    rts
_mismatch:
    jmp type_mismatch

; Store the value, a string, at `target`. No two variables share characters in the string space, so those of
; another variable are copied. Clobbers A, X and Y.
.section
store_string:
    lda target+1
    beq _clock
    lda descriptor+1
    beq _temporary
    ldy #1
    lda (descriptor),y
    cmp strings_start
    iny
    lda (descriptor),y
    sbc strings_start+1
    bcc _store
    `copy_word descriptor, source_descriptor
    ldy #0
    lda (descriptor),y
    jsr reserve_string
    jsr append_source
    lda #string_length
    sta descriptor
    lda #0
    sta descriptor+1
    beq _store              ; always
_temporary:
    lda descriptor
    cmp last_temporary
    bne _store
    sta next_temporary
    sbc #descriptor_size
    sta last_temporary
_store:
    ldy #descriptor_size-1
_byte:
    lda (descriptor),y
    sta (target),y
    dey
    bpl _byte
    rts
_clock:
    jmp set_clock

; Join the value and the operand after the plus sign. Goes on at look_for_operator.
.section
concatenate:
    `push_word descriptor
    `spend_x pace_concatenate
    jsr call_operand_vector
    jsr require_string
    `pull_word source_descriptor
    ldy #0
    lda (source_descriptor),y
    clc
    adc (descriptor),y
    bcs string_too_long
    jsr reserve_string
    jsr append_source
    jsr take_checked_string
    jsr append_characters
    jsr take_source
    jsr push_temporary
    jmp look_for_operator

; Raise STRING TOO LONG. Does not return.
string_too_long:
    ldx #error_string_too_long
    jmp raise_error

; As take_string, for the string at source_descriptor.
.section
take_source:
    lda source_descriptor
    ldy source_descriptor+1
    jmp take_described_string

; Apply the operator in X, which must be a relation, to the value and the string on its right.
; Goes on at look_for_operator.
.section
compare_strings:
    cpx #token_greater
    bcc _mismatch
    jsr read_relation
    pha
    `push_word descriptor
    `spend_x pace_compare_strings
    lda #binds_relation
    pha                     ; one more byte of padding
    jsr evaluate_padded
    pla
    jsr take_string
    sta string_length
    stx other_pointer
    sty other_pointer+1
    `pull_word source_descriptor
    pla
    sta relation
    jsr take_source
    ldy #0
    sty value_type
    sta held_word           ; the left length
_character:
    cpy string_length
    beq _right_ended
    cpy held_word
    beq _less
    lda (pointer),y
    cmp (other_pointer),y
    bcc _less
    bne _greater
    iny
    bne _character          ; always
_right_ended:
    tya
    eor held_word
    beq _judge
_greater:
    lda #$ff
    bne _judge
_less:
    lda #1
_judge:
    jmp judge_relation
_mismatch:
    jmp type_mismatch
