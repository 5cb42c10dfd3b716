; Simple variables, and assignment.
;
; A variable is two bytes of name and five of value. The top bits of the name give its type:
;
;   neither   a number, packed
;   both      an integer: two bytes, high first
;   second    a string: a descriptor, which is the length and then the address of the characters
;   first     a function: see user_functions.s

.alias variable_size    7
.alias type_bit         $80

; Read a name and find its variable or array element. Only the first two characters of a name count. An array is
; made if need be, but a simple variable is not.
; In: A = the first letter, where the text is. Out: variable_name, value_type and integer_flag; the text after the
; name; C set if there is no such variable, or else the value's address in A/Y and variable_address. Clobbers X.
.section
locate_variable:
    sta variable_name
    ldx #0
    stx value_type
    stx integer_flag
    jsr chrget
    bcc _second
    cmp #'Z+1
    bcs _simple
    cmp #'A
    bcc _suffix
_second:
    tax
_rest:
    `spend_y pace_name_letter
    jsr chrget
    bcc _rest
    cmp #'Z+1
    bcs _simple
    cmp #'A
    bcs _rest
_suffix:
    cmp #open_code+1
    bcs _simple
    cmp #'$
    bne _not_string
    dec value_type
    bne _typed              ; always
_not_string:
    cmp #'%
    bne _bracket
    bit lookup_mode
    bmi _syntax
    lda #type_bit
    sta integer_flag
    ora variable_name
    sta variable_name
_typed:
    txa
    ora #type_bit
    tax
    jsr chrget
_bracket:
    cmp #open_code
    bne _simple
    bit lookup_mode
    bmi _simple
    stx variable_name+1
    jmp locate_element
_simple:
    jmp search_variables
_syntax:
    jmp syntax_error

; Look for the simple variable named by variable_name and X. Out: as locate_variable.
.section
search_variables:
    stx variable_name+1
    `spend_y pace_variable
    lda variables_start+1
    sta found+1
    lda variables_start
_try:
    sta found
    eor arrays_start
    beq _perhaps_end
_compare:
    lda (found),y
    eor variable_name
    beq _second
_next:
    lda found
    clc
    adc #variable_size
    bcc _try
    inc found+1
    bcs _try                ; always
_perhaps_end:
    lda found+1
    cmp arrays_start+1
    bne _compare
    rts
_second:
    iny
    txa
    eor (found),y
    beq value_of_found
    dey
    beq _next               ; always

; Out: the address of the value of the variable at `found`, in A/Y and variable_address; C clear.
value_of_found:
    ldy found+1
    lda found
    clc
    adc #2
    bcc _same_page
    iny
    clc
_same_page:
    sta variable_address
    sty variable_address+1
    rts

; Find the variable or array element named in the text, and make it if it is new.
; Out: as locate_variable, but always an address. Clobbers X.
.section at $B08B
find_variable:
    jsr chrgot

; The same, with the current character in A.
find_named_variable:
    cmp #'A
    bcc _syntax
    cmp #'Z+1
    bcs _syntax

; The same, without checking that A is a letter.
find_checked_variable:
    jsr locate_variable
    bcs make_variable
    rts

; The same for the simple variable named in variable_name.
find_simple_variable:
    ldx variable_name+1
    jsr search_variables
    bcs make_variable
    rts

; Make the simple variable that locate_variable did not find, at `found`, where that search ended.
; Out: its address, as locate_variable gives it. Clobbers X.
make_variable:
    jsr reserved_name
    bne _ordinary
    bcc _syntax
    lda #<jiffy_clock       ; TI$: no real variable is in page 0
    ldy #0
    rts
_syntax:
    jmp syntax_error
_ordinary:
    lda #variable_size
    jsr room_after_arrays
    jsr open_gap
    lda #variable_size
    `add_to arrays_start
    ldy #variable_size-1
    lda #0
_clear:
    sta (found),y
    dey
    bne _clear
    jsr store_name
    jmp value_of_found

; Write variable_name at `found`. Out: Y = 1. Clobbers A.
.section
store_name:
    ldy #0
    lda variable_name
    sta (found),y
    iny
    lda variable_name+1
    sta (found),y
    rts

; As find_named_variable, for FOR and FN: an integer is a syntax error, and a bracket is no part of the name.
.section
find_plain_variable:
    ldx #lookup_plain
    stx lookup_mode
    jsr find_named_variable
    asl lookup_mode
    rts

; Is variable_name one of those that BASIC answers for itself?
; Out: Z clear if not; otherwise C set for TI$, and for the others X = the first letter. Clobbers A.
.section
reserved_name:
    ldx variable_name
    lda variable_name+1
    cpx #'S
    bne _clock
    eor #'T
    clc
    rts
_clock:
    cpx #'T
    bne _done
    asl
    eor #'I*2
_done:
    rts

; The value of a name that has no variable: the clock, the status, or else zero or an empty string.
; Out: as fetch_operand.
.section
missing_variable:
    jsr reserved_name
    beq _reserved
    lda #<empty_value
    ldy #>empty_value
    bit value_type
    bmi _string
    jmp load_fac
_string:
    sta descriptor
    sty descriptor+1
    rts
_reserved:
    bcs _clock_text
    cpx #'S
    beq _status
    jsr read_clock
    jmp unsigned_long_to_fac
_status:
    jsr readst
    jmp signed_byte_to_fac
_clock_text:
    jmp clock_as_string

; LET, with the text on the variable's name.
.section at $A9A5
assign_from_text:
    jsr chrgot
    jmp assign

; LET variable = value
.section
let_statement:
    jsr chrget

; The same, with the variable's first letter in A.
assign:
    cmp #'A
    bcc _syntax
    cmp #'Z+1
    bcs _syntax
    jsr locate_variable
    bcc assign_to_address
    jsr make_variable

; The same, with the variable found at A/Y and the text after its name.
assign_to_address:
    sta target
    sty target+1
    `current_character
    cmp #token_equal
    bne _syntax

; The same for the variable at `target`, with the text on the equals sign.
assign_after_sign:
    lda value_type
    ora integer_flag
    `pad_stack
    jsr evaluate_next
    `unpad_stack            ; the padding was the variable's type
    bne _not_plain
    bit value_type
    bmi _mismatch

; Round FAC and store it at `target`. Clobbers A, X and Y.
store_at_target:
    ldx target
    ldy target+1
    jmp store_fac
_not_plain:
    asl
    beq _integer
    bit value_type
    bpl _mismatch
    jmp store_string
_integer:
    bit value_type
    bpl store_integer
_mismatch:
    jmp type_mismatch
_syntax:
    jmp syntax_error

; Store FAC at `target`, as integer_flag says. Clobbers A, X, Y and FAC.
store_number:
    bit integer_flag
    bpl store_at_target

; The same for an integer variable.
store_integer:
    jsr fac_to_stored_integer
    ldy #0
    sta (target),y
    iny
    lda whole_number+1
    sta (target),y
    rts
