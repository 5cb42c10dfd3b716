; DIM, and making arrays. arrays.s describes their layout.

.alias dimensions_left   relation    ; scratch while an array is made
.alias new_header_size   relation

; DIM name(bound, ...), ...
.section
dim_statement:
    jsr chrget

; The same, with the first letter in A.
dim_from_text:
    ldx #lookup_dim
    stx lookup_mode
    jsr find_named_variable
    `current_character
    sty lookup_mode
    cmp #comma_code
    beq dim_statement
    rts

; Make the array named in variable_name at `found`, the end of the arrays, with item_count dimensions. For DIM the
; subscripts on the stack are its bounds; otherwise they are then looked up in it.
; Out: as index_array, but for DIM only C clear.
.section
make_array:
    jsr array_header_size
    jsr room_after_arrays
    jsr store_name
    ldy #array_rank_offset
    lda item_count
    sta (found),y
    sta dimensions_left
    ldx #2                  ; an integer's size; element_index gathers that of all the elements
    bit variable_name
    bmi _sized
    inx
    bit variable_name+1
    bmi _sized
    ldx #packed_size
_sized:
    stx element_index
    ldx #0
    stx element_index+1
_dimension:
    lda #default_length
    ldx #0
    bit array_mode
    bvc _known
    `pull_successor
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
    dec dimensions_left
    bne _dimension
    jsr array_header_size
    jsr claim_array
    bit array_mode
    bvs _dimensioned
    jmp index_array
_dimensioned:
    clc
    rts

; Out: A = the size of the header of an array of item_count dimensions; C clear.
array_header_size:
    lda item_count
    asl
    adc #array_rank_offset+1
    rts

; Multiply element_index by dimension_length; a product over 65535 is OUT OF MEMORY.
; Out: the product's low byte in A. Clobbers X and dimension_length.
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

; Take the room for the new array at `found`, the end of the arrays, note its size, and clear its elements.
; In: A = the size of its header, element_index = that of its elements. Clobbers A, X and Y.
.section
claim_array:
    sta new_header_size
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
    `copy_word move_target_end, arrays_end
    lda found
    clc
    adc new_header_size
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
