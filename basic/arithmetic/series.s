; Polynomials, by which the functions are worked out.
;
; A series is a byte that gives its degree, then its packed coefficients, from that of the highest power down.

.section
; FAC = FAC times a polynomial in FAC squared.
; In: A/Y the series. Out: series_factor the argument, rounded. Clobbers ARG, A, X and Y.
odd_polynomial:
        sta series_pointer
        sty series_pointer+1
        jsr store_factor
        jsr _times_factor
        lda series_pointer
        ldy series_pointer+1
        jsr polynomial
_times_factor:
        `jump_with multiply_packed, series_factor

.section
; Round FAC and store it in series_factor. Out: A its exponent; Y 0. Clobbers X.
store_factor:
        ldx #series_factor
        ldy #0
        jmp store_fac

.section at $E059
; FAC = a polynomial in FAC, by Horner's rule.
; In: A/Y the series. Clobbers ARG, A, X and Y.
polynomial:
        sta series_pointer
        sty series_pointer+1
        `store_fac_at series_variable
        lda (series_pointer),y
        sta series_terms
        lda #1
        jsr _advance
_term:  jsr multiply_packed
        lda #packed_size
        jsr _advance
        jsr add_packed
        lda #<series_variable
        ldy #>series_variable
        dec series_terms
        bne _term
        rts
_advance:                       ; by A bytes, leaving the pointer in A/Y too
        clc
        adc series_pointer
        sta series_pointer
        bcc _same_page
        inc series_pointer+1
_same_page:
        ldy series_pointer+1
        rts
