; Reading the text: the character fetcher, punctuation, line numbers, and skipping what is not to be run.
;
; Between any two steps of the interpreter the text pointer rests on a character that is not a space, so that
; character can be read again without CHRGOT.

; A = the character under the text pointer, Y = 0.
.macro current_character
    ldy #0
    lda (text_pointer),y
.macend

; Pull a word, low byte first, and add 1. Out: the low byte in `pointer`, and the high byte in A. Keeps X and Y.
.macro pull_successor
    pla
    clc
    adc #1
    sta pointer
    pla
    adc #0
.macend

; CHRGET, which cold start copies to $73, as do extensions that take themselves out again. It runs from RAM because
; the text pointer is the operand of its load, and so that extensions can patch it. It steps to the next character that
; is not a space; CHRGOT, at the load, starts from the current one.
; Out: A = the character, Z set for a colon or the end of the line, C clear for a digit. Keeps X and Y.
.section at $E3A2
chrget_image:
    inc text_pointer
    bne _load
    inc text_pointer+1
_load:
    lda input_buffer
    cmp #colon_code
    bcs _done
    cmp #blank_code
    beq chrget_image
    eor #'0
    cmp #10
    eor #'0
_done:
    rts
chrget_image_end:

; Step over a closing bracket; anything else is a syntax error.
; Out: as CHRGET, and Y = 0. Keeps X.
.section
skip_close_bracket:
    lda #close_code
    jmp skip_character

; The same for an opening bracket.
.section
skip_open_bracket:
    lda #open_code
    jmp skip_character

; The same for a comma.
.section at $AEFD
skip_comma:
    lda #comma_code

; The same for the character in A.
skip_character:
    ldy #0
    cmp (text_pointer),y
    bne syntax_error
    jmp chrget

; Raise SYNTAX. Does not return.
syntax_error:
    ldx #error_syntax
    jmp raise_error

; Step off a statement's keyword, and insist that nothing follows it. Keeps X and Y.
require_no_arguments:
    jsr chrget
    bne syntax_error
    rts

; Insist that the text is on a comma, and stay there. Out: A = the comma, Y = 0. Keeps X.
require_comma:
    `current_character
    cmp #comma_code
    bne syntax_error
    rts

; Step back one byte, so that CHRGET fetches the current character again. Keeps X and Y.
.section
step_back:
    lda text_pointer
    bne _same_page
    dec text_pointer+1
_same_page:
    dec text_pointer
    rts

; Put the text pointer just before the program's first line. Keeps X and Y.
.section at $A68E
rewind_text:
    `copy_word program_start, text_pointer
    jmp step_back

; Put the text pointer just before the input buffer. Keeps X and Y.
.section
point_before_buffer:
    lda #<[input_buffer-1]
    sta text_pointer
    lda #>[input_buffer-1]
    sta text_pointer+1
    rts

; Read a line number into wanted_line. No digits give 0; a number over 63999 is a syntax error.
; In: A and the flags from CHRGET. Out: the same for the character after the number. Clobbers X.
.section
read_line_number:
    ldx #0
    stx wanted_line
    stx wanted_line+1
    bcs _done
_digit:
    and #$0f
    sta held_word
    `spend_x pace_line_digit
    lda wanted_line
    ldx wanted_line+1
    bne _large
    cmp #25
    bcs _large
    asl                     ; ten times this still fits in a byte
    asl
    adc wanted_line
    asl
    adc held_word
    sta wanted_line
_next:
    jsr chrget
    bcc _digit
_done:
    rts
_large:
    cpx #>6400
    bcs _too_large
    asl
    rol wanted_line+1
    asl
    rol wanted_line+1
    adc wanted_line
    sta wanted_line
    txa
    adc wanted_line+1
    asl wanted_line
    rol
    sta wanted_line+1
    lda held_word
    `add_to wanted_line
    jmp _next
_too_large:
    jmp syntax_error

; Y = the number of bytes from the text to the end of its line. Clobbers A and X.
.section
measure_rest_of_line:
    ldy #$ff
_more:
    iny
    lda (text_pointer),y
    bne _more
    tya                     ; pace: ten cycles more for each character
    beq _measured
    asl
    tax
    `spend_by_x
_measured:
    rts

; DATA, when it is run: move the text to the colon or zero that ends the statement. Clobbers A, X and Y.
.section
skip_statement:
    ldy #$ff
_next:
    iny
    lda (text_pointer),y
    beq _measured
    cmp #colon_code
    beq _measured
    cmp #quote_code
    bne _next
_quoted:
    iny
    lda (text_pointer),y
    beq _measured
    cmp #quote_code
    bne _quoted
    beq _next

; REM: move the text to the zero that ends the line. Clobbers A, X and Y.
skip_line:
    jsr measure_rest_of_line
_measured:

; Move the text on by Y bytes. Keeps X and Y.
advance_text_by_y:
    tya

; Move the text on by A bytes. Keeps X and Y.
advance_text:
    `add_to text_pointer
    rts
