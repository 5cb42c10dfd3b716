; The original's pace. Programs time themselves with loops, so wherever this interpreter needs fewer cycles than the
; original, it spends the difference in a counted delay. The figures are cycles. They were fitted to the running
; times of the programs in tests/basic/paces.py on both ROM sets.

.alias pace_let             60      ; an assignment without the word LET
.alias pace_variable        100     ; finding a variable
.alias pace_variable_passed 6       ; and for each one before it
.alias pace_name_letter     6       ; each character of a name but the first
.alias pace_new_variable    6
.alias pace_missing         20      ; reading a name that has no variable
.alias pace_store_integer   6
.alias pace_literal         60
.alias pace_integer         6       ; reading an integer variable
.alias pace_string_literal  60
.alias pace_bracket         100
.alias pace_unary           100
.alias pace_true            20      ; a comparison that holds
.alias pace_second_sign     20      ; as in <>
.alias pace_subscript       200
.alias pace_later_subscript 200     ; on top of that, for each subscript but the first
.alias pace_element         300     ; finding an element, once the subscripts are known
.alias pace_array_passed    6
.alias pace_line_digit      40
.alias pace_line_passed     6
.alias pace_goto            40
.alias pace_any_step        20      ; NEXT, without its short cut
.alias pace_print_item      100
.alias pace_print_text      200     ; a number or a message
.alias pace_spacing         60      ; TAB or SPC
.alias pace_gap             20      ; each column skipped
.alias pace_print_character 40
.alias pace_item            100     ; of READ, INPUT or GET
.alias pace_data_search     20      ; each statement that READ passes
.alias pace_concatenate     100
.alias pace_compare_strings 100
.alias pace_store_string    20
.alias pace_third_argument  60      ; of MID$
.alias pace_fn              200
.alias pace_clock_text      1200
.alias pace_clock_digit     500

; An entry of the tables below: the count of a delay loop that takes about _1 cycles.
.macro delay
    .byte [_1+1]/5
.macend

; Spend five cycles for each count in X, which should not be 0. Leaves X = 0; keeps A, Y and C.
.macro spend_count
_wait:
    dex
    bne _wait
.macend

.section
statement_pace:
    `delay 20       ; END
    `delay 20       ; FOR
    `delay 20       ; NEXT
    `delay 20       ; DATA
    `delay 20       ; INPUT#
    `delay 20       ; INPUT
    `delay 20       ; DIM
    `delay 20       ; READ
    `delay 20       ; LET
    `delay 20       ; GOTO
    `delay 20       ; RUN
    `delay 20       ; IF
    `delay 20       ; RESTORE
    `delay 20       ; GOSUB
    `delay 20       ; RETURN
    `delay 20       ; REM
    `delay 20       ; STOP
    `delay 20       ; ON
    `delay 20       ; WAIT
    `delay 20       ; LOAD
    `delay 20       ; SAVE
    `delay 20       ; VERIFY
    `delay 20       ; DEF
    `delay 20       ; POKE
    `delay 20       ; PRINT#
    `delay 20       ; PRINT
    `delay 20       ; CONT
    `delay 20       ; LIST
    `delay 20       ; CLR
    `delay 20       ; CMD
    `delay 20       ; SYS
    `delay 20       ; OPEN
    `delay 20       ; CLOSE
    `delay 20       ; GET
    `delay 20       ; NEW

.section
operator_pace:
    `delay 100      ; +
    `delay 100      ; -
    `delay 100      ; *
    `delay 100      ; /
    `delay 100      ; ^
    `delay 100      ; AND
    `delay 100      ; OR
    `delay 100      ; >
    `delay 100      ; =
    `delay 100      ; <

function_pace:
    `delay 100      ; SGN
    `delay 100      ; INT
    `delay 100      ; ABS
    `delay 100      ; USR
    `delay 100      ; FRE
    `delay 100      ; POS
    `delay 100      ; SQR
    `delay 100      ; RND
    `delay 100      ; LOG
    `delay 100      ; EXP
    `delay 100      ; COS
    `delay 100      ; SIN
    `delay 100      ; TAN
    `delay 100      ; ATN
    `delay 100      ; PEEK
    `delay 100      ; LEN
    `delay 100      ; STR$
    `delay 100      ; VAL
    `delay 100      ; ASC
    `delay 100      ; CHR$
    `delay 100      ; LEFT$
    `delay 100      ; RIGHT$
    `delay 100      ; MID$

; NEXT's short cut for a step of 1, by the place of the units bit in its byte.
.section
count_pace:
    `delay 500      ; bit 0
    `delay 530      ; bit 1
    `delay 560      ; bit 2
    `delay 590      ; bit 3
    `delay 620      ; bit 4
    `delay 650      ; bit 5
    `delay 680      ; bit 6
    `delay 710      ; bit 7
