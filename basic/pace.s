; The original's pace. Programs time themselves with loops, so wherever this interpreter needs fewer cycles than the
; original, it spends the difference in a counted delay. The figures are cycles. They were fitted to the running
; times of the programs in tests/basic/paces.py on both ROM sets.

.alias pace_let             190     ; an assignment without the word LET
.alias pace_empty_statement 35
.alias pace_variable        115     ; finding a variable
.alias pace_name_letter     30      ; each character of a name but the first
.alias pace_integer         35      ; reading an integer variable
.alias pace_bracket         220
.alias pace_unary           290
.alias pace_true            130     ; a comparison that holds
.alias pace_second_sign     50      ; as in <>
.alias pace_subscript       660
.alias pace_short_subscript 1000    ; one that is a single letter
.alias pace_later_subscript 40      ; on top of that, for each subscript but the first
.alias pace_element         295     ; finding an element, once the subscripts are known
.alias pace_line_digit      45
.alias pace_line_passed     15
.alias pace_any_step        80      ; NEXT, without its short cut
.alias pace_print_item      105
.alias pace_print_text      500     ; a number or a message
.alias pace_spacing         120     ; TAB or SPC
.alias pace_print_character 45
.alias pace_concatenate     230
.alias pace_compare_strings 530
.alias pace_third_argument  150     ; of MID$
.alias pace_fn              290
.alias pace_clock_text      890
.alias pace_clock_digit     960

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
    `delay 415     ; END
    `delay 625     ; FOR
    `delay 5       ; NEXT
    `delay 360     ; DATA
    `delay 20      ; INPUT#
    `delay 20      ; INPUT
    `delay 5       ; DIM
    `delay 365     ; READ
    `delay 200     ; LET
    `delay 335     ; GOTO
    `delay 5       ; RUN
    `delay 245     ; IF
    `delay 5       ; RESTORE
    `delay 5       ; GOSUB
    `delay 125     ; RETURN
    `delay 170     ; REM
    `delay 20      ; STOP
    `delay 35      ; ON
    `delay 270     ; WAIT
    `delay 20      ; LOAD
    `delay 20      ; SAVE
    `delay 20      ; VERIFY
    `delay 5       ; DEF
    `delay 290     ; POKE
    `delay 280     ; PRINT#
    `delay 30      ; PRINT
    `delay 20      ; CONT
    `delay 60      ; LIST
    `delay 20      ; CLR
    `delay 135     ; CMD
    `delay 75      ; SYS
    `delay 315     ; OPEN
    `delay 315     ; CLOSE
    `delay 5       ; GET
    `delay 20      ; NEW

.section
operator_pace:
    `delay 230     ; +
    `delay 265     ; -
    `delay 180     ; *
    `delay 280     ; /
    `delay 735     ; ^
    `delay 215     ; AND
    `delay 205     ; OR
    `delay 525     ; >
    `delay 645     ; =
    `delay 535     ; <

function_pace:
    `delay 265     ; SGN
    `delay 340     ; INT
    `delay 280     ; ABS
    `delay 260     ; USR
    `delay 100     ; FRE
    `delay 330     ; POS
    `delay 605     ; SQR
    `delay 235     ; RND
    `delay 195     ; LOG
    `delay 165     ; EXP
    `delay 285     ; COS
    `delay 325     ; SIN
    `delay 515     ; TAN
    `delay 275     ; ATN
    `delay 235     ; PEEK
    `delay 365     ; LEN
    `delay 845     ; STR$
    `delay 245     ; VAL
    `delay 335     ; ASC
    `delay 200     ; CHR$
    `delay 450     ; LEFT$
    `delay 485     ; RIGHT$
    `delay 560     ; MID$

; NEXT's short cut for a step of 1, by the place of the units bit in the mantissa.
.section
count_pace:
    `delay 160     ; from 2
    `delay 470     ; from 4
    `delay 510     ; from 8
    `delay 545     ; from 16
    `delay 640     ; from 32
    `delay 725     ; from 64
    `delay 775     ; from 128
    `delay 485     ; from 256
    `delay 535     ; from 512
    `delay 585     ; from 1024
    `delay 640     ; from 2048
    `delay 670     ; from 4096
    `delay 730     ; from 8192
    `delay 765     ; from 16384
    `delay 815     ; from 32768
