; The arithmetic's cells.
;
; A number is worked on in FAC, the floating-point accumulator. Its value is the mantissa, read as a fraction
; between 1/2 and 1, times 2 to the power of (exponent - 128). An exponent of 0 means zero, whatever the other cells
; hold. ARG holds the left operand of a binary operation. A number in a variable is packed into five bytes: the
; exponent, then the mantissa with the sign in place of its top bit, which is always 1.

.alias fac_exponent     $61
.alias fac_mantissa     $62     ; four bytes, high byte first
.alias fac_sign         $66     ; bit 7 is set if negative
.alias fac_extra        $70     ; eight more bits below the mantissa, kept until the value is rounded
.alias arg_exponent     $69
.alias arg_mantissa     $6a
.alias arg_sign         $6e
.alias rnd_seed         $8b     ; packed
.alias number_text      $0100   ; where format_number writes

.alias exponent_bias    128     ; the exponent of the values from 1/2 to just under 1

; Scratch of loading, storing, the four operations, comparison and the integer conversions.
.alias packed_pointer   $22     ; two bytes
.alias partial_product  $26     ; four bytes
.alias multiplier_bits  $2a
.alias arg_extra        $56
.alias fraction_bits    $68     ; not zero if a conversion has dropped something

; Scratch of the functions.
.alias function_sign    $12
.alias held_operand     $4e     ; packed
.alias series_factor    $57     ; packed
.alias series_variable  $5c     ; packed
.alias function_whole   $67     ; the power of two that LOG and EXP split off
.alias series_term      $71     ; offsets from packed_constants
.alias series_end       $72

; Scratch of the conversions from and to text.
.alias decimal_scale    $5d     ; a power of ten
.alias decimal_exponent $5e
.alias point_seen       $57
.alias exponent_sign    $58
.alias text_sign        $67
