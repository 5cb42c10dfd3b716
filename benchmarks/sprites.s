; Eight sprites cross a screen of text and each other, for ever. A raster interrupt moves them, reads both kinds of
; collision and splits the border. The main program computes meanwhile.
.alias hits $fb
.alias shape 832

        sei
        lda #$7f
        sta $dc0d
        lda $dc0d
        ldx #0
fill:   txa
        and #63
        sta $0400,x
        sta $0600,x
        inx
        bne fill
        ldx #62
*       lda #$db
        sta shape,x
        dex
        bpl -
        ldx #7
*       lda #shape/64
        sta $07f8,x
        dex
        bpl -
        ldx #15
*       txa
        asl
        asl
        asl
        adc #60
        sta $d000,x
        dex
        bpl -
        stx $d015
        lda #<split
        sta $0314
        lda #>split
        sta $0315
        lda #$1b
        sta $d011
        lda #100
        sta $d012
        lda #1
        sta $d01a
        cli
work:   lda $2000,x
        adc hits
        sta $2000,x
        inx
        jmp work

split:  asl $d019
        lda $d012
        sta $d020
        bmi move
        lda #251
        sta $d012
        jmp $ea81
move:   lda $d01e
        ora $d01f
        sta hits
        ldx #15
*       txa
        and #3
        sec
        adc $d000,x
        sta $d000,x
        dex
        bpl -
        lda #100
        sta $d012
        jmp $ea31
