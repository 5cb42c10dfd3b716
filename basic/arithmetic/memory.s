; The arithmetic's cells.
;
; A number is worked on in FAC, the floating-point accumulator. Its value is the mantissa, read as a fraction
; between 1/2 and 1, times 2 to the power of (exponent - 128). An exponent of 0 means zero, whatever the other cells
; hold. ARG holds the left operand of a binary operation. A number in a variable is packed into five bytes: the
; exponent, then the mantissa with the sign in place of its top bit, which is always 1.

.alias fac_exponent     $61
.alias fac_mantissa     $62     ; four bytes, high byte first
.alias fac_sign         $66     ; bit 7 is set if negative
.alias fac_extra        $70     ; the rounding byte: eight extra bits below the mantissa, kept until FAC is rounded
.alias arg_exponent     $69
.alias arg_mantissa     $6a
.alias arg_sign         $6e
.alias signs_differ     $6f     ; bit 7, for machine code; the operations work it out for themselves
.alias rnd_seed         $8b     ; packed
.alias number_text      $0100   ; where format_number writes

.alias exponent_bias    128     ; the exponent of the values from 1/2 to just under 1
.alias packed_size      5

; Scratch of loading, storing, the four operations, comparison and the integer conversions.
.alias packed_pointer   $22     ; two bytes
.alias compared_pointer $24     ; two bytes
.alias partial_result   $26     ; five bytes: a product or quotient while it grows
.alias multiplier_bits  $68
.alias short_divisor    $68
.alias fraction_bits    $68     ; not zero if a conversion drops something
.alias arg_extra        $56

; Scratch of the functions.
.alias left_half        $12     ; bit 7 is set if an angle's cosine is not positive
.alias held_operand     $4e     ; packed
.alias series_factor    $57     ; packed
.alias series_variable  $5c     ; packed
.alias series_terms     $67     ; how many are still to be added
.alias series_pointer   $71     ; two bytes

; Scratch of the conversions from and to text. They leave $57-$5C alone, where programs POKE a routine's parameters.
; The first four share partial_result's cells, and are never live across a full multiplication or division.
.alias decimal_digit    $26
.alias point_seen       $27     ; bit 7
.alias point_place      $28     ; how many of the nine digits stand before the point
.alias exponent_minus   $29     ; 0 or $FF
.alias decimal_scale    $5d     ; a power of ten
.alias decimal_exponent $5e
