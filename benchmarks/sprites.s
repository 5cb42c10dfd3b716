; Eight sprites cross a screen of text and each other, for ever. A raster interrupt moves them, reads both kinds of
; collision and splits the border. The main program computes meanwhile.
.alias hits $fb
.alias shape 832
.alias irq_vector $0314
.alias screen $0400
.alias sprite_pointers $07f8
.alias sums $2000
.alias sprite_places $d000
.alias vic_control $d011
.alias raster $d012
.alias sprites_on $d015
.alias vic_flags $d019
.alias vic_interrupts $d01a
.alias sprite_collisions $d01e
.alias text_collisions $d01f
.alias border $d020
.alias cia_interrupts $dc0d
.alias default_irq $ea31
.alias leave_irq $ea81

        sei
        lda #$7f
        sta cia_interrupts
        lda cia_interrupts
        ldx #0
fill:   txa
        and #63
        sta screen,x
        sta screen+$200,x
        inx
        bne fill
        ldx #62
*       lda #$db
        sta shape,x
        dex
        bpl -
        ldx #7
*       lda #shape/64
        sta sprite_pointers,x
        dex
        bpl -
        ldx #15
*       txa
        asl
        asl
        asl
        adc #60
        sta sprite_places,x
        dex
        bpl -
        stx sprites_on
        lda #<split
        sta irq_vector
        lda #>split
        sta irq_vector+1
        lda #$1b
        sta vic_control
        lda #100
        sta raster
        lda #1
        sta vic_interrupts
        cli
work:   lda sums,x
        adc hits
        sta sums,x
        inx
        jmp work

; The interrupt, on lines 100 and 251 in turn. On the second it moves the sprites.
split:  asl vic_flags
        lda raster
        sta border
        bmi move
        lda #251
        sta raster
        jmp leave_irq
move:   lda sprite_collisions
        ora text_collisions
        sta hits
        ldx #15
*       txa
        and #3
        sec
        adc sprite_places,x
        sta sprite_places,x
        dex
        bpl -
        lda #100
        sta raster
        jmp default_irq
