10 rem ripple: a surface in the 320 by 200 bitmap, with hidden lines left out
20 rem
30 rem the curves are drawn from front to back. a point shows only if it is
40 rem above the horizon h(x): the highest point so far in its column.
50 goto 400
100 rem --- draw the curve at depth z
110 for i = -110 to 110
120 r = sqr(i*i + z*z)
130 x = 160 + i + int(z*.44)
140 y = int(118 - z*.5 - 62*cos(r*wv)*exp(-r/46))
150 if i = -110 then y0 = y
160 rem join this point to the last, as far as the horizon lets it be seen
170 t = y: b = y0 - sgn(y0-y): y0 = y
180 if t > b then t = b: b = y
190 if b >= h(x) then b = h(x) - 1
200 if t <= b then for y = t to b: gosub 300: next: h(x) = t
210 next
220 return
300 rem --- light the pixel at x,y
310 a = bm + 40*(y and 248) + (y and 7) + (x and 504)
320 poke a,peek(a) or b(x and 7)
330 return
400 rem --- start
410 dim x,y,i,z,r,t,b,a,y0,wv,bm,h(319),b(7)
420 bm = 8192: for i = 0 to 7: b(i) = 2^(7-i): next
430 poke 53280,0: poke 53281,0
440 print "{clr}{down}{down}{down}{down}{cyn}" tab(14) "r i p p l e{down}{down}"
450 print "{gry3}  a drop falls into still water.{down}{down}"
460 print "{wht}  1-9{gry2}  draw it with that many waves{down}"
470 print "{wht}  q{gry2}    quit{down}{down}"
480 print "{gry3}  when it is drawn, any key comes back."
490 get k$
500 if k$ = "q" then poke 53280,14: poke 53281,6: print "{clr}{lblu}";: end
510 if k$ < "1" or k$ > "9" then 490
520 wv = val(k$) * 2*~/110
600 rem --- wipe the bitmap, and show it: the text screen now holds its colours
610 print "{down}{yel}  one moment..."
620 for a = bm to bm+7999: poke a,0: next
630 for x = 0 to 319: h(x) = 200: next
640 poke 53272,peek(53272) or 8: poke 53265,peek(53265) or 32
650 restore
660 for y = 1024 to 1824 step 200: read c
670 for a = y to y+199: poke a,16*c: next a,y
680 data 1,1,3,3,14: rem white at the top, blue at the bottom
700 rem --- draw, wait, and go back to text
710 for z = -110 to 110 step 5: gosub 100: next
720 get k$: if k$ = "" then 720
730 poke 53272,peek(53272) and 247: poke 53265,peek(53265) and 223
740 goto 440
