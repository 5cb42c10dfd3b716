; FOR and NEXT.
;
; FOR leaves a frame on the stack. These are its parts, as addresses to be indexed by the stack pointer.

.alias frame_mark       cpu_stack+1
.alias frame_variable   cpu_stack+2     ; the address of the variable's value
.alias frame_step       cpu_stack+4     ; exponent and mantissa, as in FAC
.alias frame_step_sign  cpu_stack+9     ; 1, 0 or $FF
.alias frame_limit      cpu_stack+10    ; packed
.alias frame_line       cpu_stack+15
.alias frame_text       cpu_stack+17    ; high byte first: the end of the FOR statement
.alias for_frame_size   18
.alias for_mark         $81
.alias for_stack_floor  $52             ; FOR is OUT OF MEMORY if the stack pointer is below this

; Take the frame at X off the stack, with all above it. Clobbers A and X.
.macro drop_loop
    txa
    clc
    adc #for_frame_size
    tax
    txs
.macend

; Push the exponent and mantissa of FAC. Clobbers A and X.
.macro push_fac_bytes
    ldx #packed_size-1
_byte:
    lda fac_exponent,x
    pha
    dex
    bpl _byte
.macend

; Find the loop of the variable at `target`, looking no further than the innermost GOSUB.
; In: X = the stack pointer to start from. Out: Z set and X = the stack pointer that has the frame on top, or Z clear.
; Clobbers A.
.section
find_loop:
    lda frame_mark,x
    cmp #for_mark
    bne _done
    lda frame_variable,x
    cmp target
    bne _outer
    lda frame_variable+1,x
    cmp target+1
    beq _done
_outer:
    txa
    clc
    adc #for_frame_size
    tax
    bne find_loop
_done:
    rts

; FOR variable = start TO limit [STEP step]. An open loop of the same variable is dropped, with those inside it.
.section
for_statement:
    jsr chrget

; The same, with the variable's first letter in A.
for_from_text:
    jsr find_plain_variable
    jsr assign_to_address
    pla
    pla
    tsx
    jsr find_loop
    bne _new
    `drop_loop
_new:
    tsx
    cpx #for_stack_floor
    bcc _full
    pha                     ; room for frame_text
    pha
    `push_word current_line
    jmp push_limit_and_step
_full:
    jmp out_of_memory

; The rest of FOR, from the word TO on: finish the frame and run the loop's body. Does not return.
.section
push_limit_and_step:
    `current_character
    cmp #token_to
    bne _syntax
    jsr require_number
    jsr next_number
    lda fac_sign            ; packed first and rounded after, so a carry can reach the sign, as on the original
    ora #$7f
    and fac_mantissa
    sta fac_mantissa
    jsr round_fac
    `push_fac_bytes
    `current_character
    cmp #token_step
    beq _step
    jsr load_one
    bne _push_step          ; always
_step:
    jsr next_number
    jsr round_fac
_push_step:
    jsr sign_of_fac
    pha
    `push_fac_bytes
    `push_word target
    lda #for_mark
    pha
    tsx
    lda text_pointer+1
    sta frame_text,x
    lda text_pointer
    sta frame_text+1,x
    jmp next_statement
_syntax:
    jmp syntax_error

; NEXT [variable, ...]. Loops inside the named one are dropped.
.section
next_of_loop:
    pla
    pla
    jsr chrget
    bne next_of_variable
    tsx
    lda frame_mark,x
    cmp #for_mark
    bne next_without_for
    lda frame_variable,x
    sta target
    lda frame_variable+1,x
    sta target+1
    jmp count_loop

; The same, with a variable's first letter in A.
next_of_variable:
    jsr find_named_variable
    sta target
    sty target+1
    tsx
    jsr find_loop
    bne next_without_for
    txs
    jmp count_loop

; Raise NEXT WITHOUT FOR. Does not return.
next_without_for:
    ldx #error_next_without_for
    jmp raise_error

; Step the loop whose frame is on top of the stack, at X, and whose variable is at `target`.
;
; Most loops count by 1 from 2 to at most 65535. For those, 1 is a single bit in the upper half of the mantissa, and
; unless the sum needs a new exponent it is exact, so it is added in place. Does not return.
.section
count_loop:
    lda frame_step+1,x
    asl
    ora frame_step+2,x
    ora frame_step+3,x
    ora frame_step+4,x
    bne _any_step
    tay
    lda frame_step,x
    eor frame_step_sign,x
    cmp #exponent_bias      ; the exponent of 1 with the sign 1; $7F with $FF, which is -1/4, is ruled out next
    bne _any_step
    lda frame_step,x
    bpl _any_step
    lda (target),y
    sta fac_exponent        ; IF with a string for its condition goes by what is left here
    sbc #exponent_bias+1
    cmp #16
    bcs _any_step
    tax                     ; the place of the units bit, from the left
    iny
    lda (target),y
    cmp #$7f                ; negative, or about to need a new exponent
    bcs _whole_sum
    cpx #8
    bcc _first_byte
    iny
    lda (target),y
    clc
    adc unit_bits-8,x
    sta (target),y
    bcc _added
    dey
    lda (target),y
    adc #0
    bpl _store              ; always
_first_byte:
    adc unit_bits,x
    bmi _whole_sum
_store:
    sta (target),y
_added:
    jmp test_counted_loop
_whole_sum:
    tsx
_any_step:
    jmp step_loop

; Go round again unless the variable, which is positive, has passed the limit.
; In: X = the place of the units bit in its mantissa. Does not return.
.section
test_counted_loop:
    ldy count_pace-1,x      ; the original shifts the step that many places
    `spend_by_y
    tsx
    lda frame_limit+1,x
    bmi _ended
_byte:
    lda frame_limit,x
    cmp (target),y
    bne _decided
    inx
    iny
    cpy #packed_size
    bne _byte
_decided:
    tsx
    bcc _ended
    bcs _again

; Add any step to the variable, and go round again unless it has passed the limit.
; In: X = the stack pointer. Does not return.
step_loop:
    txa
    clc
    adc #<frame_step
    ldy #>frame_step
    jsr load_fac
    tsx
    lda frame_step_sign,x
    sta fac_sign
    lda target
    ldy target+1
    jsr add_packed
    ldx target
    ldy target+1
    jsr store_fac
    `spend_x pace_any_step
    tsx
    txa
    clc
    adc #<frame_limit
    ldy #>frame_limit
    jsr compare_packed
    tsx
    cmp frame_step_sign,x
    beq _ended
_again:
    lda frame_line,x
    sta current_line
    lda frame_line+1,x
    sta current_line+1
    lda frame_text,x
    sta text_pointer+1
    lda frame_text+1,x
    sta text_pointer
_go_on:
    jmp next_statement
_ended:
    `drop_loop
    `current_character
    cmp #comma_code
    bne _go_on
    jsr chrget
    jmp next_of_variable
