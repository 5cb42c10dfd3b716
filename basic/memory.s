; BASIC's cells. Programs PEEK and POKE the pointers, so each is where the original has it.
;
; BASIC's share of RAM, from low addresses to high:
;
;   program_start    the lines: a link to the next line, the line's number, its tokenised text and a zero
;   variables_start  simple variables and functions, seven bytes each
;   arrays_start     arrays
;   arrays_end       free space
;   strings_start    the characters of strings, growing downwards
;   memory_top
;
; "The text" is whatever text_pointer is on: a program line, the typed line, or an item for READ or INPUT.

.alias conversion_vectors   $03     ; 4 bytes: two routines that USR code may call
.alias held_word            $07     ; 2 bytes: an operand of AND or OR; scratch of the tokeniser and line numbers
.alias verifying            $0a     ; 0 for LOAD, 1 for VERIFY
.alias item_count           $0b     ; subscripts of an array, bytes of a typed line, or keywords tried
.alias value_type           $0d     ; $FF for a string, 0 for a number
.alias integer_flag         $0e     ; $80 after an integer variable
.alias text_mode            $0f     ; bit 7: LIST is inside quotes, or the tokeniser inside DATA
.alias lookup_mode          $10     ; 0, or one of the lookup_ values below
.alias input_kind           $11     ; one of the kind_ values below
.alias channel              $13     ; the file that input or output is sent through; 0 for none
.alias wanted_line          $14     ; 2 bytes: a line number that has been read from the text
.alias wanted_address       $14     ; 2 bytes: the address of a PEEK, POKE, WAIT or SYS
.alias next_temporary       $16     ; the free slot in temporaries
.alias last_temporary       $17     ; 2 bytes: the slot before it
.alias temporaries          $19     ; descriptors of up to three strings that no variable holds
.alias temporaries_end      $22
.alias pointer              $22     ; 2 bytes of scratch, which the arithmetic uses too
.alias other_pointer        $24     ; 2 bytes of scratch
.alias program_start        $2b     ; this and the others down to variable_address have 2 bytes each
.alias variables_start      $2d
.alias arrays_start         $2f
.alias arrays_end           $31
.alias strings_start        $33
.alias string_cursor        $35     ; where the next characters of a new string go
.alias memory_top           $37
.alias current_line         $39     ; the high byte is direct_mode for a typed command
.alias stopped_line         $3b
.alias statement_start      $3d     ; where CONT and "redo from start" go; the high byte is 0 if CONT cannot
.alias data_line            $3f
.alias data_pointer         $41
.alias item_pointer         $43     ; the other text of READ, INPUT and GET: they swap it with text_pointer
.alias variable_name        $45
.alias variable_address     $47
.alias target               $49     ; 2 bytes: the variable being assigned; scratch of statements that assign none
.alias relation             $4d     ; the outcomes that make a comparison true
.alias source_descriptor    $50     ; 2 bytes: the string that a new one is being made from
.alias dispatch             $55     ; 2 bytes: the routine of a statement or function
.alias move_target_end      $58     ; these three have 2 bytes each; see move_block
.alias move_source_end      $5a
.alias move_source          $5f
.alias found                $5f     ; 2 bytes: the line, variable or array that a search has reached
.alias string_length        $61     ; with the next, the descriptor of the string being made
.alias string_address       $62     ; 2 bytes
.alias descriptor           $64     ; 2 bytes: where the descriptor of a string value is
.alias whole_number         $64     ; 2 bytes, high first: what a conversion to an integer leaves in FAC
.alias saved_text_pointer   $71     ; 2 bytes, for machine code
.alias chrget               $73     ; see chrget_image
.alias chrgot               $79
.alias text_pointer         $7a     ; 2 bytes
.alias chrgot_test          $7c     ; the instruction after CHRGET's load

.alias input_buffer         $0200
.alias input_buffer_size    89
.alias error_vector         $0300
.alias command_vector       $0302
.alias tokenise_vector      $0304
.alias list_vector          $0306
.alias statement_vector     $0308
.alias operand_vector       $030a
.alias sys_registers        $030c   ; A, X, Y and the flags
.alias usr_jump             $0310

.alias direct_mode          $ff
.alias empty_stack          $fa     ; the stack pointer when there is no FOR or GOSUB
.alias stack_leftover       $79a4   ; what the original has above that; a SYS to CLR returns there, usually to a BRK
.alias stack_reserve        $3e     ; bytes at the bottom of the stack, kept for calls and interrupts

; Characters that the assembler cannot quote
.alias line_feed_code       10
.alias hash_code            35
.alias open_code            40      ; the round brackets
.alias close_code           41
.alias asterisk_code        42
.alias plus_code            43
.alias comma_code           44
.alias minus_code           45
.alias colon_code           58
.alias semicolon_code       59
.alias less_code            60

.alias lookup_plain         $80     ; FOR and FN: neither an integer nor an array will do
.alias lookup_dim           $40     ; DIM: the subscripts are the bounds of a new array

.alias kind_input           $00
.alias kind_get             $40
.alias kind_read            $98
