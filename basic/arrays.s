; Arrays.
;
; An array is its name (as a variable's), its whole size in bytes (low byte first), the number of dimensions, and
; the length of each (high byte first, last dimension first). The elements follow, with the first subscript
; changing fastest: five bytes each for numbers, two for integers and three for strings.

.alias array_size_offset    2
.alias array_rank_offset    4
.alias default_length       11      ; of each dimension of an array that is used without DIM

.alias element_index        $26     ; 2 bytes; these borrow the arithmetic's scratch
.alias dimension_length     $28     ; 2 bytes
.alias array_mode           $0c     ; lookup_mode as it was for this array

; DIM name(bound, ...), ...
.section
dim_statement:
    jsr chrget
    ldx #lookup_dim
    stx lookup_mode
    jsr find_named_variable
    `current_character
    sty lookup_mode
    cmp #comma_code
    beq dim_statement
    rts

; Read the subscripts, from the opening bracket on, and find that element of the array named in variable_name.
; The subscripts wait on the stack, the last on top. Out: as locate_variable, with C clear.
.section
locate_element:
    lda lookup_mode
    sta array_mode
    ldx #0
    stx lookup_mode
_subscript:
    txa                     ; a subscript may use arrays too, so all that is known goes on the stack
    ora array_mode
    pha
    `push_word variable_name
    jmp read_subscript

; Go on from there, with the subscript in whole_number (high byte) and Y, and the text after it.
subscript_read:
    `pull_word variable_name
    pla
    tax
    and #lookup_dim
    sta array_mode
    lda whole_number
    pha
    tya
    pha
    inx
    `current_character
    cmp #comma_code
    beq _subscript
    cmp #close_code
    bne _syntax
    jsr chrget
    txa
    and #lookup_dim-1
    sta item_count
    jmp search_arrays
_syntax:
    jmp syntax_error

; Evaluate the subscript that starts at the next character. Goes on at subscript_read.
;
; Most subscripts are a variable of one letter. Unless an extension has taken over the operands, such a one is read
; straight from its packed value.
.section
read_subscript:
    ldy #2
    lda (text_pointer),y
    cmp #close_code
    beq _one_character
    cmp #comma_code
    bne _expression
_one_character:
    dey
    lda (text_pointer),y
    cmp #'A
    bcc _expression
    cmp #'Z+1
    bcs _expression
    ldx operand_vector+1
    cpx #>fetch_operand
    bne _expression
    sta variable_name
    ldx #0
    jsr search_variables
    bcs _expression
    jmp subscript_from_variable
_expression:
    jmp evaluate_subscript

; The same, for any expression.
.section
evaluate_subscript:
    `spend_x pace_subscript
    jsr evaluate_next
    bit value_type
    bmi _mismatch
    bit fac_sign
    bmi _negative
_convert:
    jsr fac_to_signed_word
    jmp subscript_read
_negative:
    lda fac_exponent
    beq _convert
    jmp illegal_quantity
_mismatch:
    jmp type_mismatch

; The same, for the variable at variable_address, whose letter is the next character.
.section
subscript_from_variable:
    ldy #0
    sty whole_number
    lda (variable_address),y
    sta fac_exponent        ; as an evaluation would leave it
    beq _done
    bpl _unusual
    tax
    iny
    lda (variable_address),y
    bmi _unusual
    ora #$80
    cpx #exponent_bias+8
    beq _done
    bcs _two_bytes
_shift:
    lsr
    inx
    cpx #exponent_bias+8
    bne _shift
_done:
    tay
    lda #2
    `add_to text_pointer
    `spend_x pace_short_subscript
    jmp subscript_read
_two_bytes:
    cpx #exponent_bias+16
    bcs _unusual
    sta whole_number
    iny
    lda (variable_address),y
_shift_both:
    lsr whole_number
    ror
    inx
    cpx #exponent_bias+16
    bne _shift_both
    beq _done
_unusual:
    jmp evaluate_subscript

.section
search_arrays:
    `spend_y pace_element
    lda arrays_start
    ldx arrays_start+1
_try:
    sta found
    stx found+1
    cmp arrays_end
    bne _compare
    cpx arrays_end+1
    beq _missing
_compare:
    lda (found),y
    iny
    cmp variable_name
    bne _next
    lda (found),y
    cmp variable_name+1
    beq _exists
_next:
    iny
    lda (found),y
    clc
    adc found
    pha
    iny
    lda (found),y
    adc found+1
    tax
    pla
    ldy #0
    beq _try                ; always
_exists:
    lda array_mode
    bne _again
    jmp index_array
_missing:
    jmp make_array
_again:
    ldx #error_redimensioned
    jmp raise_error

; Take item_count subscripts off the stack and find that element of the array at `found`.
.section
index_array:
    ldy #array_rank_offset
    lda (found),y
    cmp item_count
    bne _outside
    ldy #array_rank_offset+2
    pla
    sta element_index
    cmp (found),y
    dey
    pla
    sta element_index+1
    sbc (found),y
    bcs _outside
_more:
    dec item_count
    bne _later
    jmp address_of_element
_later:
    `spend_x pace_later_subscript
    iny
    iny
    lda (found),y
    sta dimension_length+1
    iny
    lda (found),y
    sta dimension_length
    dey
    jsr scale_index
    pla
    tax
    `add_to element_index
    pla
    cpx dimension_length
    tax
    sbc dimension_length+1
    bcs _outside
    txa
    adc element_index+1
    sta element_index+1
    bcc _more               ; always
_outside:
    ldx #error_bad_subscript
    jmp raise_error

; One bit of a multiplication of bytes. C is the next bit of element_index, and `pointer` the other factor less one.
.macro product_bit
    bcc _shift
    adc pointer
_shift:
    ror
    ror element_index
.macend

; Multiply element_index by dimension_length. The product is known to fit, so at most one of them has a high byte,
; and that is small. Clobbers A and X.
.section
scale_index:
    lda dimension_length
    ldx element_index+1
    bne _has_high_byte
    ldx dimension_length+1
    beq _crossed
    lda element_index
_has_high_byte:
    sta pointer
    lda #0
    clc
_cross:
    adc pointer
    dex
    bne _cross
    tax
_crossed:
    stx element_index+1
    ldx dimension_length
    beq _whole_pages
    dex
    stx pointer
    lda #0
    lsr element_index
    `product_bit
    `product_bit
    `product_bit
    `product_bit
    `product_bit
    `product_bit
    `product_bit
    `product_bit
    adc element_index+1     ; the bit shifted out last is the zero that went in first
    sta element_index+1
    rts
_whole_pages:
    stx element_index
    rts

; Finish the search for an element, and set the type from the array's name.
; In: element_index; Y = the offset of the header's last byte but one. Out: as locate_variable.
.section
address_of_element:
    iny
    iny
    sty item_count
    ldx #0
    stx value_type
    stx integer_flag
    ldy element_index+1
    sty pointer
    lda element_index
    asl
    rol pointer
    bit variable_name
    bmi _integer
    bit variable_name+1
    bmi _string
    asl
    rol pointer
_once_more:
    adc element_index
    tax
    tya
    adc pointer
    tay
    txa
_add_header:
    adc item_count
    bcc _add_start
    iny
    clc
_add_start:
    adc found
    sta variable_address
    tya
    adc found+1
    sta variable_address+1
    tay
    lda variable_address
    rts
_string:
    dec value_type
    bne _once_more          ; always
_integer:
    ldy #type_bit
    sty integer_flag
    ldy pointer
    bcc _add_header         ; always

; Make the array named in variable_name at `found`, the end of the arrays, with item_count dimensions. For DIM the
; subscripts on the stack are its bounds; otherwise they are then looked up in it.
.section
make_array:
    jsr _header_size
    jsr room_after_arrays
    `copy_word arrays_end, found
    jsr store_name
    ldy #array_rank_offset
    lda item_count
    sta (found),y
    sta relation
    ldx #2                  ; element_index gathers the size of the elements
    bit variable_name
    bmi _sized
    inx
    bit variable_name+1
    bmi _sized
    ldx #5
_sized:
    stx element_index
    ldx #0
    stx element_index+1
_dimension:
    lda #default_length
    ldx #0
    bit array_mode
    bvc _known
    pla
    clc
    adc #1
    sta pointer
    pla
    adc #0
    tax
    lda pointer
_known:
    sta dimension_length
    stx dimension_length+1
    iny
    iny
    sta (found),y
    dey
    txa
    sta (found),y
    iny
    jsr grow_size
    dec relation
    bne _dimension
    jsr _header_size
    jsr claim_array
    bit array_mode
    bvs _dimensioned
    jmp index_array
_dimensioned:
    clc
    rts
_header_size:
    lda item_count
    asl
    adc #array_rank_offset+1
    rts

; Multiply element_index by dimension_length; a product over 65535 is OUT OF MEMORY. Keeps Y.
.section
grow_size:
    lda #0
    sta pointer
    ldx #16
_bit:
    asl pointer
    rol
    bcs _too_large
    asl dimension_length
    rol dimension_length+1
    bcc _added
    pha
    lda pointer
    clc
    adc element_index
    sta pointer
    pla
    adc element_index+1
    bcs _too_large
_added:
    dex
    bne _bit
    sta element_index+1
    lda pointer
    sta element_index
    rts
_too_large:
    jmp out_of_memory

; Take the room for the new array at the end of the arrays, note its size, and clear its elements.
; In: A = the size of its header, element_index = that of its elements. Out: `found` = the array.
.section
claim_array:
    sta relation
    clc
    adc element_index
    ldy #array_size_offset
    sta (found),y
    tax
    lda element_index+1
    adc #0
    bcs _too_large
    iny
    sta (found),y
    tay
    txa
    adc arrays_end
    tax
    tya
    adc arrays_end+1
    bcs _too_large
    tay
    txa
    jsr room_up_to
    `copy_word arrays_end, found
    `copy_word move_target_end, arrays_end
    lda found
    clc
    adc relation
    sta pointer
    lda found+1
    adc #0
    sta pointer+1
    lda #0
    tay
    ldx element_index+1
    beq _rest
_page:
    sta (pointer),y
    iny
    bne _page
    inc pointer+1
    dex
    bne _page
_rest:
    ldy element_index
    beq _done
_byte:
    dey
    sta (pointer),y
    bne _byte
_done:
    rts
_too_large:
    jmp out_of_memory
