; Machine code in RAM, for ever: a sieve, a block copy and 16-bit multiplications.
.alias pointer $fb
.alias source $fd
.alias prime $02
.alias product $03
.alias factor $05
.alias flags $2000

again:  jsr clear
        jsr sieve
        jsr copy
        jsr multiply
        jmp again

clear:  jsr rewind
        ldx #32
        tya
*       sta (pointer),y
        iny
        bne -
        inc pointer+1
        dex
        bne -
        rts

rewind: lda #>flags
        sta pointer+1
        ldy #0
        sty pointer
        rts

sieve:  ldx #2
try:    lda flags,x
        bne next
        stx prime
        jsr rewind
        txa
        asl
        sta pointer
mark:   lda #1
        sta (pointer),y
        clc
        lda pointer
        adc prime
        sta pointer
        bcc mark
        inc pointer+1
        lda pointer+1
        cmp #>[flags+$2000]
        bcc mark
next:   inx
        cpx #91
        bne try
        rts

copy:   jsr rewind
        sty source
        lda #$60
        sta source+1
        ldx #32
*       lda (pointer),y
        sta (source),y
        iny
        bne -
        inc pointer+1
        inc source+1
        dex
        bne -
        rts

multiply:
        ldy #0
square: sty factor
        tya
        eor product
        sta product
        lda #0
        ldx #8
        lsr product
shift:  bcc +
        clc
        adc factor
*       ror
        ror product
        dex
        bne shift
        sta $0400,y
        iny
        bne square
        rts
