; Machine code in RAM, for ever: a sieve, a block copy and 16-bit multiplications.
.alias pointer $fb
.alias target $fd
.alias prime $02
.alias product $03
.alias factor $05
.alias flags $2000
.alias screen $0400

again:  jsr clear
        jsr sieve
        jsr copy
        jsr multiply
        jmp again

; Clear 8 KiB of flags. This and the other routines clobber A, X and Y.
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

; Aim `pointer` at the flags. Out: Y = 0. Keeps X.
rewind: lda #>flags
        sta pointer+1
        ldy #0
        sty pointer
        rts

; Flag the multiples of each prime up to 90.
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

; Copy the flags to $6000.
copy:   jsr rewind
        sty target
        lda #$60
        sta target+1
        ldx #32
*       lda (pointer),y
        sta (target),y
        iny
        bne -
        inc pointer+1
        inc target+1
        dex
        bne -
        rts

; Do 256 multiplications of bytes, and put their high bytes on the screen.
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
        sta screen,y
        iny
        bne square
        rts
