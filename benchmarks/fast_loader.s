; A fast loader of the usual kind. It sends code to the drive, which reads the file "LARGE" by the job queue and sends
; it two bits at a time, one pair for each change of ATN. The blocks go to $1000 on, without their links.

.alias setlfs   $ffba
.alias setnam   $ffbd
.alias open     $ffc0
.alias close    $ffc3
.alias chkout   $ffc9
.alias clrchn   $ffcc
.alias chrout   $ffd2
.alias port     $dd00
.alias calling  $0b             ; for the port: ATN is pulled
.alias silent   $03
.alias target   $fb
.alias wire     $fd
.alias block    $0f00
.alias chunk    32
.alias debug_exit $d7ff

    lda #2
    ldx #5
    jsr open_channel
    lda #15
    ldx #0
    jsr open_channel
    ldy #0
upload:
    lda #'W
    jsr begin_command
    lda #chunk
    jsr chrout
*   lda drive_code,y
    jsr chrout
    iny
    tya
    and #chunk-1
    bne -
    jsr clrchn
    cpy #drive_end-drive_start
    bcc upload
    ldy #0
    lda #'E
    jsr begin_command
    jsr clrchn

    lda #<[$1000-2]
    sta target
    lda #>[$1000-2]
    sta target+1
    lda #silent
    sta port
*   bit port                    ; the drive pulls CLK while it reads
    bvs -
next_block:
    bit port
    bvc next_block
    ldy #0
next_byte:
    lda #calling
    jsr take_pair
    lda #silent
    jsr take_pair
    lda #calling
    jsr take_pair
    lda #silent
    jsr take_pair
    lda wire
    and #15
    tax
    lda nibbles,x
    sta block,y
    lda wire
    lsr
    lsr
    lsr
    lsr
    tax
    lda nibbles,x
    asl
    asl
    asl
    asl
    ora block,y
    sta block,y
    iny
    bne next_byte
    lda #calling                ; one more pulse says that the block has come
    jsr take_pair
    lda #silent
    sta port
    ldy #2
*   lda block,y
    sta (target),y
    iny
    bne -
    clc
    lda target
    adc #254
    sta target
    bcc +
    inc target+1
*   lda block
    bne next_block

    lda #2
    jsr close
    lda #15
    jsr close
    lda #0
    sta debug_exit
    rts

; Set the port to A, and shift the drive's answer into `wire`.
take_pair:
    sta port
    lsr wire
    lsr wire
    nop
    lda port
    and #$c0
    ora wire
    sta wire
    rts

; Open channel A of the drive, with X letters of the file's name.
open_channel:
    pha
    txa
    ldx #<name
    ldy #>name
    jsr setnam
    pla
    tay
    ldx #8
    jsr setlfs
    jmp open

; Send "M-", letter A, and the address of byte Y of the drive's code.
begin_command:
    pha
    ldx #15
    jsr chkout
    lda #'M
    jsr chrout
    lda #$2d                    ; -
    jsr chrout
    pla
    jsr chrout
    tya
    jsr chrout
    lda #>drive_start
    jmp chrout

name:
    .byte "LARGE"
nibbles:                        ; the lines are inverted, and the bits come in the order 3, 1, 2, 0
    .byte 15, 7, 13, 5, 11, 3, 9, 1, 14, 6, 12, 4, 10, 2, 8, 0

; The drive's side.
.alias job      $00             ; that of the buffer at $0300
.alias job_track $06
.alias job_sector $07
.alias last_track $18
.alias last_sector $19
.alias buffer   $0300
.alias job_read $80
.alias bus      $1800
.alias atn_seen $1801           ; a read clears the flag of ATN
.alias busy     $08
.alias answer   $10             ; keeps ATN from pulling DATA
.alias both     $0a

; Put two bits of A on the bus once ATN is pulled.
.macro send_on_call
    and #both
    ora #answer
_wait:
    bit bus
    bpl _wait
    sta bus
.macend

; The same once it is released.
.macro send_on_silence
    and #both
_wait:
    bit bus
    bmi _wait
    sta bus
.macend

drive_code:
.org $0500
drive_start:
    lda #busy
    sta bus
    lda last_track              ; the first block of the file that was opened last
    ldx last_sector
read_block:
    sta job_track
    stx job_sector
    lda #job_read
    sta job
    cli
*   lda job
    bmi -
    sei
    ldy #0
    sty bus
send_byte:
    lda buffer,y
    tax
    `send_on_call
    txa
    asl
    `send_on_silence
    txa
    lsr
    lsr
    lsr
    lsr
    tax
    `send_on_call
    txa
    asl
    `send_on_silence
    iny
    bne send_byte
*   bit bus
    bpl -
    lda #busy|answer
    sta bus
*   bit bus
    bmi -
    lda #busy
    sta bus
    bit atn_seen                ; or the DOS would answer all those calls
    ldx buffer+1
    lda buffer
    bne read_block
    sta bus
    cli
    rts
drive_end:
