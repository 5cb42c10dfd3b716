; The original's pace. Programs time themselves with loops, so wherever this interpreter needs fewer cycles than the
; original, it spends the difference in a counted delay. The figures are cycles. They were fitted to the running
; times of the programs in tests/basic/paces.py on both ROM sets.

.alias pace_let             220     ; an assignment without the word LET
.alias pace_empty_statement 45
.alias pace_variable        180     ; finding a variable
.alias pace_name_letter     20      ; each character of a name but the first
.alias pace_bracket         215
.alias pace_unary           220
.alias pace_true            110     ; a comparison that holds
.alias pace_second_sign     45      ; as in <>
.alias pace_subscript       550
.alias pace_short_subscript 1275    ; one that is a single letter
.alias pace_later_subscript 95      ; on top of that, for each subscript but the first
.alias pace_element         355     ; finding an element, once the subscripts are known
.alias pace_line_digit      40
.alias pace_line_passed     10
.alias pace_any_step        50      ; NEXT, without its short cut
.alias pace_print_item      80
.alias pace_print_text      510     ; a number or a message
.alias pace_spacing         190     ; TAB or SPC
.alias pace_print_character 40
.alias pace_concatenate     160
.alias pace_compare_strings 475
.alias pace_third_argument  115     ; of MID$
.alias pace_fn              65
.alias pace_clock_text      850
.alias pace_clock_digit     970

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

; By token. Statements that programs do not repeat were not fitted.
.section
statement_pace:
    `delay 5       ; END
    `delay 560     ; FOR
    `delay 45      ; NEXT
    `delay 70      ; DATA
    `delay 20      ; INPUT#
    `delay 20      ; INPUT
    `delay 5       ; DIM
    `delay 510     ; READ
    `delay 215     ; LET
    `delay 5       ; GOTO
    `delay 5       ; RUN
    `delay 235     ; IF
    `delay 150     ; RESTORE
    `delay 135     ; GOSUB
    `delay 5       ; RETURN
    `delay 5       ; REM
    `delay 20      ; STOP
    `delay 225     ; ON
    `delay 305     ; WAIT
    `delay 20      ; LOAD
    `delay 20      ; SAVE
    `delay 20      ; VERIFY
    `delay 5       ; DEF
    `delay 40      ; POKE
    `delay 175     ; PRINT#
    `delay 5       ; PRINT
    `delay 20      ; CONT
    `delay 70      ; LIST
    `delay 20      ; CLR
    `delay 265     ; CMD
    `delay 195     ; SYS
    `delay 220     ; OPEN
    `delay 400     ; CLOSE
    `delay 5       ; GET
    `delay 20      ; NEW

; By token, for numeric operands. A relation goes by its first sign.
.section
operator_pace:
    `delay 145     ; +
    `delay 95      ; -
    `delay 155     ; *
    `delay 230     ; /
    `delay 490     ; ^
    `delay 165     ; AND
    `delay 205     ; OR
    `delay 365     ; >
    `delay 440     ; =
    `delay 460     ; <

; By token. FRE collects garbage, which is not paced.
.section
function_pace:
    `delay 110     ; SGN
    `delay 240     ; INT
    `delay 275     ; ABS
    `delay 225     ; USR
    `delay 100     ; FRE
    `delay 295     ; POS
    `delay 625     ; SQR
    `delay 240     ; RND
    `delay 140     ; LOG
    `delay 105     ; EXP
    `delay 250     ; COS
    `delay 260     ; SIN
    `delay 535     ; TAN
    `delay 255     ; ATN
    `delay 195     ; PEEK
    `delay 205     ; LEN
    `delay 760     ; STR$
    `delay 165     ; VAL
    `delay 210     ; ASC
    `delay 175     ; CHR$
    `delay 435     ; LEFT$
    `delay 455     ; RIGHT$
    `delay 545     ; MID$

; NEXT's short cut for a step of 1, by the place of the units bit in the mantissa.
.section
count_pace:
    `delay 175     ; from 2
    `delay 435     ; from 4
    `delay 495     ; from 8
    `delay 545     ; from 16
    `delay 615     ; from 32
    `delay 680     ; from 64
    `delay 730     ; from 128
    `delay 445     ; from 256
    `delay 495     ; from 512
    `delay 550     ; from 1024
    `delay 600     ; from 2048
    `delay 630     ; from 4096
    `delay 690     ; from 8192
    `delay 720     ; from 16384
    `delay 765     ; from 32768
