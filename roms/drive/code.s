; GCR, the group code in which four bytes take five on the disk.
;
; A block is its mark, 256 bytes, a checksum and two of padding, which come to 325 in GCR. One that has been read
; fills its buffer and goes on at read_overflow. One that is to be written starts at write_overflow, and ends in its
; buffer.

.alias overflow_length  69

; The five bits that stand for each half of a byte.
.section at $f77f
codes:
    .byte $0a, $0b, $12, $13, $0e, $0f, $16, $17, $09, $19, $1a, $1b, $0d, $1d, $1e, $15

; From five bits to the upper half of a byte, and to the lower. $FF is for those that are no code.
.section at $f8a0
upper_halves:
    .byte $ff, $ff, $ff, $ff, $ff, $ff, $ff, $ff, $ff, $80, $00, $10, $ff, $c0, $40, $50
    .byte $ff, $ff, $20, $30, $ff, $f0, $60, $70, $ff, $90, $a0, $b0, $ff, $d0, $e0, $ff
lower_halves:
    .byte $ff, $ff, $ff, $ff, $ff, $ff, $ff, $ff, $ff, $08, $00, $01, $ff, $0c, $04, $05
    .byte $ff, $ff, $02, $03, $ff, $0f, $06, $07, $ff, $09, $0a, $0b, $ff, $0d, $0e, $ff

; Give in A the XOR of the buffer's bytes, and Y = 0.
.section
sum_block:
    lda #0
    tay
_byte:
    eor (buffer),y
    dey
    bne _byte
    rts

; Decode the five bits in A into the upper half of the cell _1. Clobbers A and X.
.macro upper_half
    tax
    lda upper_halves,x
    sta _1
.macend

; The same for its lower half.
.macro lower_half
    tax
    lda lower_halves,x
    ora _1
    sta _1
.macend

; Shift A's top five bits down to its lowest.
.macro top_five
    lsr
    lsr
    lsr
.macend

; Decode the five bytes at code_index in `buffer` into `plain`, and move code_index on. At the end of the page, they go
; on at code_after_index in code_after_page, if that is not 0. Clobbers A and X; Y is the new code_index.
.section at $f7e6
decode_group:
    ldy code_index
    jmp decode_group_at             ; programs enter here too

; The same from Y.
.section
decode_group_at:
    ldx #256-5
_fetch:
    lda (buffer),y
    sta coded+5,x                   ; an index wraps round in the zero page
    iny
    bne _same_page
    lda code_after_page
    beq _same_page
    sta buffer+1
    ldy code_after_index
_same_page:
    inx
    bne _fetch
    sty code_index
; Decode `coded`, which is spoilt, into `plain`. Clobbers A and X.
decode:
    lda coded
    `top_five
    `upper_half plain
    lda coded
    asl coded+1
    rol
    asl coded+1
    rol
    and #31
    `lower_half plain
    lda coded+1
    `top_five                       ; which leaves its last bit in C
    `upper_half plain+1
    lda coded+2
    ror
    `top_five
    `lower_half plain+1
    lda coded+3
    asl
    lda coded+2
    rol
    and #31
    `upper_half plain+2
    lda coded+4
    lsr coded+3
    ror
    lsr coded+3
    ror
    `top_five
    `upper_half plain+3
    lda coded+3
    and #31
    `lower_half plain+2
    lda coded+4
    and #31
    `lower_half plain+3
    rts

; Encode `plain` into the five bytes at code_index in `buffer`, and move code_index on. At the end of the page, they go
; on in code_page_after, if that is not 0. Clobbers A, X and Y.
.section
encode_group:
    jsr encode
    ldy code_index
    ldx #256-5
_store:
    lda coded+5,x
    sta (buffer),y
    iny
    bne _same_page
    lda code_page_after
    beq _same_page
    sta buffer+1
_same_page:
    inx
    bne _store
    sty code_index
    rts

; Give in A the five bits for the upper half of the cell _1. Clobbers X.
.macro upper_code
    lda _1
    `top_five
    lsr
    tax
    lda codes,x
.macend

; The same for its lower half.
.macro lower_code
    lda _1
    and #15
    tax
    lda codes,x
.macend

; Encode `plain` into `coded`. Clobbers A and X. Each code is shifted into place across two bytes.
.section
encode:
    `upper_code plain
    asl
    asl
    asl
    sta coded
    `upper_code plain+1
    asl
    asl
    asl
    sta coded+1
    `lower_code plain
    lsr
    ror coded+1
    lsr
    ror coded+1
    ora coded
    sta coded
    `upper_code plain+2
    lsr
    sta coded+2
    lda #0
    ror
    sta coded+3
    `lower_code plain+1
    asl
    asl
    asl
    asl
    ora coded+2
    sta coded+2
    lda #0
    rol
    ora coded+1
    sta coded+1
    `lower_code plain+2
    asl
    asl
    ora coded+3
    sta coded+3
    `lower_code plain+3
    asl
    asl
    asl
    sta coded+4
    `upper_code plain+3
    lsr
    ror coded+4
    lsr
    ror coded+4
    lsr
    ror coded+4
    ora coded+3
    sta coded+3
    rts

; Decode header_code into the header's cells, and its mark into `scratch`. Clobbers A and X.
.section
decode_header:
    ldx #4
_first:
    lda header_code,x
    sta coded,x
    dex
    bpl _first
    jsr decode
    lda plain
    sta scratch
    lda plain+1
    sta header_checksum
    lda plain+2
    sta header_sector
    lda plain+3
    sta header_track
    ldx #4
_second:
    lda header_code+5,x
    sta coded,x
    dex
    bpl _second
    jsr decode
    lda plain
    sta header_id+1
    lda plain+1
    sta header_id
    rts

; Encode the header's cells into header_code. Clobbers A and X.
.section
encode_header:
    lda header_mark
    sta plain
    lda header_checksum
    sta plain+1
    lda header_sector
    sta plain+2
    lda header_track
    sta plain+3
    jsr encode
    ldx #4
_first:
    lda coded,x
    sta header_code,x
    dex
    bpl _first
    lda header_id+1
    sta plain
    lda header_id
    sta plain+1
    lda #0
    sta plain+2
    sta plain+3
    jsr encode
    ldx #4
_second:
    lda coded,x
    sta header_code+5,x
    dex
    bpl _second
    rts

; Decode a block that was to be written. Clobbers A, X and Y.
.section
restore_block:
    ldy #write_overflow             ; exchange its start with its end,
_swap:
    ldx overflow,y
    lda (buffer),y
    sta overflow-1,y
    txa
    sta (buffer),y
    iny
    bne _swap
    lda (buffer),y                  ; and turn the page round until the start is at the front
_turn:
    tax
    tya
    clc
    adc #overflow_length
    tay
    lda (buffer),y
    pha
    txa
    sta (buffer),y
    pla
    cpy #0
    bne _turn
; Decode a block that has been read, into its buffer, block_mark and block_checksum. Clobbers A, X and Y.
decode_block:
    lda buffer+1
    sta plain_buffer+1
    lda #>overflow
    sta code_after_page
    lda #read_overflow
    sta code_after_index
    ldy #0
    sty buffer
    sty plain_buffer
    sty byte_index
    jsr decode_group_at
    lda plain
    sta block_mark
_group:
    ldy byte_index
    lda plain+1
    sta (plain_buffer),y
    iny
    lda plain+2
    sta (plain_buffer),y
    iny
    lda plain+3
    sta (plain_buffer),y
    iny
    sty byte_index
    jsr decode_group
    ldy byte_index
    lda plain
    sta (plain_buffer),y
    inc byte_index
    bne _group
    lda plain+1
    sta block_checksum
    lda code_page_after
    sta buffer+1
    rts

; Encode data_mark, the buffer and block_checksum, for writing. Clobbers A, X and Y.
.section
encode_block:
    lda buffer+1
    sta code_page_after
    lda #>overflow
    sta buffer+1
    lda #write_overflow
    sta code_index
    ldy #0
    sty buffer
    sty plain_buffer
    lda data_mark
_group:
    sta plain
    lda (plain_buffer),y
    sta plain+1
    iny
    lda (plain_buffer),y
    sta plain+2
    iny
    lda (plain_buffer),y
    sta plain+3
    iny
    sty byte_index
    lda (plain_buffer),y            ; now, before the code catches up with it
    pha
    jsr encode_group
    pla
    ldy byte_index
    iny
    bne _group
    sta plain
    lda block_checksum
    sta plain+1
    sty plain+2
    sty plain+3
    jmp encode_group
