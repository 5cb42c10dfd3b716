10 rem vision: ten mcculloch-pitts neurons learn to read digits
20 rem after "vision thing", by schevans of the trad4 project
30 rem
40 rem the file "plan" has an order on each line:
50 rem   learn name    learn the font in that file
60 rem   test name     afterwards, note the answers to that font
70 rem   neighbours    also feed in where neighbouring pixels differ
80 rem   neurons 047   run only these neurons
90 rem
100 rem p%(144*d+i) pixel i of picture d; picture 10 is the user's
110 rem w%(408*n+i) neuron n's weight for input i: 144 pixels, then 264 pairs
120 rem a%(408*d) to a%(l(d)) d's active inputs; its pixels end at a%(k(d))
130 rem
140 rem basic looks for a line from the top, so the busiest parts come first.
150 goto 1700
200 rem --- s is the sum of neuron n's weights over picture d
210 s = 0: b = 408*n: if l(d) < 408*d then return
220 for i = 408*d to l(d): s = s + w%(b+a%(i)): next
230 return
300 rem --- add c to those same weights
310 b = 408*n: if l(d) < 408*d then return
320 for i = 408*d to l(d): a = b + a%(i): w%(a) = w%(a) + c: next
330 if n = v then for i = 408*d to k(d): a = a%(i): gosub 400: next
340 return
400 rem --- shade weight a of the neuron whose weights begin at b
410 s = w%(b+a): poke s(a)+cr,sh(-(s>-6) - (s>-1) - (s>0) - (s>9))
420 return
500 rem --- neuron n answers picture d, and learns from a mistake
510 rem after ten right answers in a row, its sums for this font cannot change
520 if q(n) < 10 then gosub 200: z(n,d) = s
530 s = z(n,d): o = 0: q(n) = q(n) + 1
540 if s >= 0 and n <> d then o = 1: c = -1: rem a false positive
550 if s < 0 and n = d then o = 2: c = 10: rem a false negative
560 gosub 600
570 if o then gosub 300: q(n) = 0: er = er + 1: la = n
580 return
600 rem --- show neuron n's sum s, in the colour of outcome o
610 poke 214,n+2: print: poke 211,15
620 a$ = "{lblu}": b$ = " no ": if s >= 0 then a$ = "{lgrn}": b$ = " yes"
630 if o then a$ = "{lred}"
640 print "{wht}" chr$(48+n) a$ right$("    "+str$(s),5) b$
650 return
700 rem --- list the active inputs of picture d
710 a = 408*d - 1: b = 144*d
720 for i = 0 to 143
730 if p%(b+i) then a = a + 1: a%(a) = i
740 next
750 k(d) = a: l(d) = a: if nb = 0 then return
760 rem a pair is active if its pixels differ: first across, then down
770 c = 144
780 for y = b to b+132 step 12: for i = y to y+10
790 if p%(i) <> p%(i+1) then a = a + 1: a%(a) = c
800 c = c + 1: next i,y
810 for i = b to b+131
820 if p%(i) <> p%(i+12) then a = a + 1: a%(a) = c
830 c = c + 1: next
840 l(d) = a
850 return
900 rem --- read font f: a title, then two bands of five digits in # and .
910 open 3,8,3,"0:" + f$(f) + ",s,r": gosub 3600
920 if e then m$ = "font " + f$(f) + ": " + e$: goto 3700
930 gosub 3300
940 for t = 0 to 720 step 720: for y = t to t+132 step 12
950 for b = y to y+576 step 144: for i = b to b+11
960 if ef then m$ = "font " + f$(f) + " is too short": goto 3700
970 get#3,a$: ef = st: if a$ <> "." and a$ <> "#" then 960
980 p%(i) = -(a$ = "#")
990 next i,b,y,t
1000 close 3
1010 for d = 0 to 9: gosub 700: next
1020 return
1100 rem --- show picture d
1110 print "{home}{down}{yel}"
1120 for y = 1 to 12: print "{rght}            ": next
1130 if k(d) >= 408*d then for i = 408*d to k(d): poke s(a%(i)),81: next
1140 return
1200 rem --- show the weights of neuron v: dark is for, light is against
1210 poke 1024+40+37,48+v: b = 408*v
1220 for a = 0 to 143: gosub 400: next
1230 return
1300 rem --- put m$ on the status line
1310 poke 214,14: print: print "{wht} " left$(m$+sp$,38)
1320 return
1400 rem --- one pass: show each digit to each neuron, and log the outcomes
1410 m$ = "run" + str$(r) + " of" + str$(2*nl) + ": " + f$(f)
1420 m$ = m$ + ", pass" + str$(p): gosub 1300: er = 0
1430 for d = 0 to 9
1440 gosub 1100: o$ = ""
1450 for j = 1 to len(n$)
1460 n = val(mid$(n$,j,1)): gosub 500: o$ = o$ + chr$(48+o)
1470 next
1480 if ok then print#2,r;p;d;o$
1490 next
1500 gosub 3500: gosub 1600
1510 if la <> v then v = la: gosub 1200
1520 return
1600 rem --- add a column for this pass's errors to the chart
1610 a = 1024 + 40*21 + x: x = x + 1: if x = 40 then x = 0
1620 for y = 0 to 4
1630 c = er - 8*y: if c < 0 then c = 0
1640 if c > 8 then c = 8
1650 poke a,ba(c): poke a+54272,co(f-3*int(f/3)): if x then poke a+1,32
1660 a = a - 40
1670 next
1680 if er = 0 then poke a+200,46
1690 return
1700 rem --- start: the busiest variables first, for speed
1710 dim i,s,b,a,c,d,n,y,o,v,cr,ef,a$
1720 dim w%(4079),a%(4487),p%(1583),s(143),sh(4),l(10),k(10),q(9),z(9,9)
1730 dim ba(8),co(2),f$(39),t$(39)
1740 cr = 54272 + 25: rem from a pixel to the colour of its weight
1750 sp$ = "                                      ": n$ = "0123456789"
1760 for i = 0 to 4: read sh(i): next
1770 for i = 0 to 8: read ba(i): next
1780 for i = 0 to 2: read co(i): next
1790 for y = 0 to 11: for i = 0 to 11: s(12*y+i) = 1105 + 40*y + i: next i,y
1800 data 1,15,12,11,0: rem shades from white to black
1810 data 32,100,111,121,98,248,247,227,160: rem a column's top, in eighths
1820 data 7,13,3: rem the fonts' colours
1830 poke 53280,6: poke 53281,6
1840 print "{clr}{swuc}{cyn}{rvon} vision         ten neurons read digits {rvof}";
1850 print "{lblu}U{wht}picture{lblu}CCCCCI{wht} n  sum on?{lblu}U{wht}weights of  {lblu}I"
1860 for y = 1 to 12
1870 print "B            B           B{gry2}{rvon}            {rvof}{lblu}B"
1880 next
1890 print "JCCCCCCCCCCCCK           JCCCCCCCCCCCCK{down}"
1900 print " errors per pass, up to 40{down}{down}{down}{down}{down}{down}"
1910 print " {lgrn}green{lblu} fires rightly  {lred}red{lblu} is a mistake"
1920 print " dark weights are for, light against{home}"
2000 rem --- read the plan; the fonts to learn come first in f$
2010 open 15,8,15: close 15
2020 if st and 128 then m$ = "there is no disk drive": goto 3700
2030 open 15,8,15: open 3,8,3,"0:plan,s,r": gosub 3600
2040 if e then m$ = "plan: " + e$: goto 3700
2050 gosub 3300
2060 if left$(l$,6) = "learn " and nl < 9 then f$(nl) = mid$(l$,7): nl = nl + 1
2070 if left$(l$,5) = "test " and nt < 30 then t$(nt) = mid$(l$,6): nt = nt + 1
2080 if left$(l$,8) = "neurons " then n$ = mid$(l$,9)
2090 if l$ = "neighbours" then nb = 1
2100 if ef = 0 then 2050
2110 close 3
2120 if nl = 0 then m$ = "the plan has no font to learn": goto 3700
2130 for i = 0 to nt: f$(nl+i) = t$(i): next
2200 rem --- learn each font until a pass changes nothing, then all again
2210 ok = 1: print#15,"s0:vision.log,vision.weights,vision.answers"
2220 l$ = "log": gosub 3400
2230 v = val(left$(n$,1)): la = v: gosub 1200
2240 for r = 1 to 2*nl
2250 f = r - 1: if f >= nl then f = f - nl
2260 m$ = "reading " + f$(f): gosub 1300: gosub 900
2270 for n = 0 to 9: q(n) = 0: next
2280 rem give up on a font that cannot be learned, such as one with twin digits
2290 for p = 1 to 99
2300 gosub 1400: if er = 0 then p = 99
2310 next
2320 if er then gu = 1
2330 next
2340 close 2: gosub 3500
2400 rem --- save the weights, a line each
2410 m$ = "saving the weights": gosub 1300
2420 l$ = "weights": gosub 3400
2430 for j = 1 to len(n$)
2440 b = 408*val(mid$(n$,j,1))
2450 if ok then for i = b to b+143+264*nb: print#2,w%(i): next: gosub 3500
2460 next
2470 close 2: gosub 3500
2500 rem --- test: save each neuron's sum, with a line for each digit
2510 l$ = "answers": gosub 3400
2520 if nt = 0 then 2650
2530 for f = nl to nl+nt-1
2540 m$ = "testing on " + f$(f): gosub 1300: gosub 900
2550 for d = 0 to 9
2560 gosub 1100: o$ = ""
2570 for j = 1 to len(n$)
2580 n = val(mid$(n$,j,1)): gosub 200: o$ = o$ + " " + str$(s)
2590 o = -((s >= 0) <> (n = d)): gosub 600
2600 next
2610 if ok then print#2,o$
2620 next
2630 gosub 3500
2640 next
2650 close 2: gosub 3500
2700 rem --- now it is the user's turn
2710 poke 650,64: rem no key repeats, for this may be running very fast
2720 poke 214,22: print
2730 print "{wht} 0-9{lblu} digit  {wht}f1{lblu} font  {wht}+ -{lblu} weights       "
2740 print "{wht} crsr space{lblu} draw  {wht}del{lblu} wipe  {wht}f6{lblu} quit    {home}"
2750 f = nl + nt - 1: x = 0: g = 1: gosub 3100
2760 m$ = "done: the results are on the disk"
2770 if gu then m$ = "done, but a font was never learned"
2780 if ok = 0 then m$ = "done, not saved: " + er$
2790 gosub 1300
2800 rem --- wait for a key, with the cursor on pixel x
2810 a = s(x): c = peek(a): poke a,c or 128
2820 get k$: if k$ = "" then 2820
2830 poke a,c
2840 if k$ = "{rght}" then x = x + 1
2850 if k$ = "{left}" then x = x + 143
2860 if k$ = "{down}" then x = x + 12
2870 if k$ = "{up}" then x = x + 132
2880 if x > 143 then x = x - 144
2890 if k$ = " " then p%(1440+x) = 1 - p%(1440+x): poke a,113-c: gosub 3140
2900 if k$ = "{del}" then for i = 1440 to 1583: p%(i) = 0: next: gosub 3140
2910 if k$ >= "0" and k$ <= "9" then g = val(k$): gosub 3100
2920 if k$ = "{f1}" then gosub 3000
2930 if k$ = "+" then v = v + 1 + 10*(v = 9): gosub 1200
2940 if k$ = "-" then v = v - 1 - 10*(v = 0): gosub 1200
2950 if k$ <> "{f6}" then 2800
2960 close 15: poke 650,0: poke 53280,14: print "{clr}{lblu}";
2970 end
3000 rem --- f1: the same digit in the next font
3010 f = f + 1: if f = nl + nt then f = 0
3020 m$ = "reading " + f$(f): gosub 1300: gosub 900
3100 rem --- copy digit g of the font, and show its neuron's weights
3110 for i = 0 to 143: p%(1440+i) = p%(144*g+i): next
3120 v = g: gosub 1200
3130 m$ = f$(f) + str$(g): kn = 1: goto 3200
3140 m$ = "your picture": kn = 0: rem the right answer is not known
3200 rem --- ask every neuron about the user's picture
3210 d = 10: gosub 700: gosub 1100: o$ = ""
3220 for n = 0 to 9
3230 gosub 200: o = kn * -((s >= 0) <> (n = g)): gosub 600
3240 if s >= 0 then o$ = o$ + str$(n)
3250 next
3260 if o$ = "" then o$ = " nothing"
3270 if l(d) < 408*d then m$ = "draw with the cursor keys and space": goto 1300
3280 m$ = m$ + " fires" + o$
3290 goto 1300
3300 rem --- read a line of file 3 into l$; ef is not 0 at the file's end
3310 l$ = ""
3320 get#3,a$: ef = st
3330 if a$ <> chr$(13) then l$ = left$(l$+a$,40): if ef = 0 then 3320
3340 return
3400 rem --- open the result that l$ names as file 2
3410 if ok then open 2,8,2,"0:vision." + l$ + ",s,w"
3500 rem --- if the disk refuses, remember why, and go on without saving
3510 if ok then gosub 3600: if e then ok = 0: er$ = e$: close 2
3520 return
3600 rem --- e is the drive's error number, and e$ its complaint
3610 input#15,e,e$,a$,a$: if e < 20 then e = 0
3620 if e = 67 then e$ = "disk full": rem as a 1541 says when no block is free
3630 return
3700 rem --- give up, saying why
3710 close 2: close 3: close 15: poke 53280,14
3720 print "{clr}{wht}" m$
3730 print "{down}{lblu}vision needs its plan and its fonts on"
3740 print "the disk in drive 8."
