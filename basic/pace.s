; The original's pace. Programs time themselves with loops, so wherever this interpreter needs fewer cycles than the
; original, it spends the difference in a counted delay. The figures are cycles. They were fitted to the running
; times of the programs in tests/basic/paces.py on both ROM sets.

.alias pace_let             205     ; an assignment without the word LET
.alias pace_empty_statement 45
.alias pace_variable        180     ; finding a variable
.alias pace_name_letter     20      ; each character of a name but the first
.alias pace_bracket         215
.alias pace_unary           190
.alias pace_true            110     ; a comparison that holds
.alias pace_second_sign     45      ; as in <>
.alias pace_subscript       505
.alias pace_short_subscript 1250    ; one that is a single letter
.alias pace_later_subscript 85      ; on top of that, for each subscript but the first
.alias pace_element         355     ; finding an element, once the subscripts are known
.alias pace_line_digit      40
.alias pace_line_passed     10
.alias pace_any_step        50      ; NEXT, without its short cut
.alias pace_print_item      80
.alias pace_print_text      510     ; a number or a message
.alias pace_spacing         185     ; TAB or SPC
.alias pace_print_character 40
.alias pace_concatenate     160
.alias pace_compare_strings 435
.alias pace_third_argument  95      ; of MID$
.alias pace_fn              65
.alias pace_clock_text      850
.alias pace_clock_digit     970
.alias pace_multiply_words  100

; An entry of the tables below: the count of a delay loop that takes about _1 cycles.
.macro delay
    .byte [_1+1]/5
.macend

; By token. Statements that programs do not repeat were not fitted.
.section
statement_pace:
    `delay 5       ; END
    `delay 530     ; FOR
    `delay 45      ; NEXT
    `delay 70      ; DATA
    `delay 20      ; INPUT#
    `delay 20      ; INPUT
    `delay 5       ; DIM
    `delay 510     ; READ
    `delay 200     ; LET
    `delay 5       ; GOTO
    `delay 5       ; RUN
    `delay 235     ; IF
    `delay 150     ; RESTORE
    `delay 135     ; GOSUB
    `delay 5       ; RETURN
    `delay 5       ; REM
    `delay 20      ; STOP
    `delay 210     ; ON
    `delay 305     ; WAIT
    `delay 20      ; LOAD
    `delay 20      ; SAVE
    `delay 20      ; VERIFY
    `delay 5       ; DEF
    `delay 25      ; POKE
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
    `delay 130     ; +
    `delay 80      ; -
    `delay 140     ; *
    `delay 215     ; /
    `delay 475     ; ^
    `delay 150     ; AND
    `delay 190     ; OR
    `delay 350     ; >
    `delay 425     ; =
    `delay 445     ; <

; By token. FRE collects garbage, which is not paced.
.section
function_pace:
    `delay 95      ; SGN
    `delay 225     ; INT
    `delay 260     ; ABS
    `delay 210     ; USR
    `delay 85      ; FRE
    `delay 280     ; POS
    `delay 610     ; SQR
    `delay 225     ; RND
    `delay 125     ; LOG
    `delay 90      ; EXP
    `delay 235     ; COS
    `delay 245     ; SIN
    `delay 520     ; TAN
    `delay 240     ; ATN
    `delay 180     ; PEEK
    `delay 190     ; LEN
    `delay 745     ; STR$
    `delay 150     ; VAL
    `delay 195     ; ASC
    `delay 160     ; CHR$
    `delay 420     ; LEFT$
    `delay 440     ; RIGHT$
    `delay 530     ; MID$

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
