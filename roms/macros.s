; Macros that BASIC and the KERNAL share. A word is a cell of two bytes, low first.

; Add A to the word _1. Keeps X and Y.
.macro add_to
    clc
    adc _1
    sta _1
    bcc _same_page
    inc _1+1
_same_page:
.macend

; Copy the word _1 to _2 through A.
.macro copy_word
    lda _1
    sta _2
    lda _1+1
    sta _2+1
.macend

; Push the word _1, high byte first, through A.
.macro push_word
    lda _1+1
    pha
    lda _1
    pha
.macend

; Pull the word _1 back, through A.
.macro pull_word
    pla
    sta _1
    pla
    sta _1+1
.macend

; Push A, X and Y, in the order that programs expect of an interrupt. Clobbers A.
.macro push_registers
    pha
    txa
    pha
    tya
    pha
.macend

; Pull Y, X and A back.
.macro pull_registers
    pla
    tay
    pla
    tax
    pla
.macend

; Call routine _1 with the address _2 in A/Y.
.macro call_with
    lda #<_2
    ldy #>_2
    jsr _1
.macend

; Jump to routine _1 with the address _2 in A/Y.
.macro jump_with
    lda #<_2
    ldy #>_2
    jmp _1
.macend
