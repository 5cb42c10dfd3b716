10 rem recall: an associative memory
20 rem
30 rem each memory is a neuron, wired to all 64 dots of the picture.
40 rem its voice grows threefold with every dot that agrees with it.
50 rem to recall, a dot flips whenever that makes the whole choir louder.
60 rem
70 rem p(y) row y of the picture, a bit a dot     n    how many memories
80 rem m(m,y) row y of memory m, from 1 to n      d(m) how many dots differ
90 rem v(m) the voice of memory m                 t    all voices together
100 rem
110 rem in strings, capitals are graphics: corners, lines and tiles.
120 rem basic looks for a line from the top, so the busiest parts come first.
130 goto 3100
200 rem --- flip dot x,y and paint it in colour c
210 p(y) = (p(y) or b(x)) - (p(y) and b(x))
220 a = a(y) + x + x: s = 0
230 if p(y) and b(x) then s = 4
240 poke a,s(s): poke a+1,s(s+1): poke a+l,s(s+2): poke a+r,s(s+3)
250 a = a + cr: poke a,c: poke a+1,c: poke a+l,c: poke a+r,c
260 return
300 rem --- tell every memory that dot x,y has flipped
310 if n = 0 then return
320 t = 0: b = b(x): p = p(y) and b
330 for m = 1 to n
340 if (m(m,y) and b) = p then d(m) = d(m)-1: v(m) = v(m)*3: goto 360
350 d(m) = d(m)+1: v(m) = v(m)/3
360 t = t + v(m)
370 next
380 return
400 rem --- show how well memory m fits
410 d = d(m): if b$(d) = "" then gosub 450
420 poke 214,r(m): print c$(m): poke 211,x(m): print b$(d)
430 return
440 rem each bar is put together once, when it is first needed
450 f = 48 - d: if f < 0 then f = 0
460 b$ = right$(str$(d),2) + " off{down}{left}{left}{left}{left}{left}{left}"
470 b$(d) = b$ + left$("{rvon}      ",f/8+1) + e$(f and 7) + left$(sp$,(48-f)/8)
480 return
500 rem --- show how well they all fit
510 if n > 0 then for m = 1 to n: gosub 400: next
520 return
600 rem --- compare the picture with every memory
610 if n = 0 then return
620 t = 0
630 for m = 1 to n
640 d = 0
650 for y = 0 to 7
660 p = p(y): b = m(m,y): f = (p or b) - (p and b)
670 d = d + c(f and 15) + c(f/16)
680 next
690 d(m) = d: v(m) = 3^(32-d): t = t + v(m): gosub 400
700 next
710 return
800 rem --- f5: let the dots flip until none wants to
810 if n = 0 then m$ = "nothing to recall: teach with f1": return
820 m$ = "settling...": gosub 1400
830 c = 13: k = 0: gosub 1200
840 k0 = k
850 for y = 0 to 7
860 rem only a dot that some loud memory disputes can flip
870 e = 0: p = p(y): f = t/20
880 for m = 1 to n
890 if v(m) > f then e = e or (p or m(m,y)) - (p and m(m,y))
900 next
910 if e = 0 then 950
920 for x = 0 to 7
930 if e and b(x) then gosub 1100
940 next
950 next
960 gosub 1200
970 if k > k0 and d(w) > 0 then 840
980 m$ = "recalled memory" + str$(w)
990 if d(w) > 0 then m$ = "stuck halfway"
1000 if k > 0 then m$ = m$ + ", dots flipped:" + str$(k)
1010 goto 500
1100 rem --- the memories vote on dot x,y
1110 rem a flip would triple the voices for it, f, and cut the rest to a third
1120 f = 0: b = b(x): p = p(y) and b
1130 for m = 1 to n
1140 if (m(m,y) and b) <> p then f = f + v(m)
1150 next
1160 if f*3 + (t-f)/3 < t*1.001 then return
1170 k = k + 1: gosub 200: gosub 300
1180 m = w: goto 400
1200 rem --- w is the memory that fits best
1210 w = 1
1220 for m = 1 to n
1230 if d(m) < d(w) then w = m
1240 next
1250 return
1300 rem --- show a new picture, four dots at a time
1310 print "{home}{down}"
1320 for y = 0 to 7
1330 a = p(y)/16: b = p(y) and 15
1340 print "{rght}" up$(a) up$(b): print "{rght}" lo$(a) lo$(b)
1350 next
1360 goto 600
1400 rem --- put m$ on the status line
1410 poke 214,18: print: print "{yel} " m$ left$(sp$,38-len(m$))
1420 return
1500 rem --- wait for a key, and obey it
1510 gosub 1400
1520 x = cx: y = cy: c = 7: gosub 220
1530 if s = 0 then s = 8: a = a - cr: gosub 240
1540 get k$: if k$ = "" then 1540
1550 c = 11: if p(y) and b(x) then c = 3
1560 gosub 220
1570 if k$ = "{rght}" then cx = cx+1 and 7: goto 1520
1580 if k$ = "{left}" then cx = cx-1 and 7: goto 1520
1590 if k$ = "{down}" then cy = cy+1 and 7: goto 1520
1600 if k$ = "{up}" then cy = cy-1 and 7: goto 1520
1610 m$ = "": k = asc(k$)
1620 if k = 32 then c = 7: gosub 200: gosub 300: gosub 500: goto 1500
1630 if k$ = "{clr}" or k$ = "{del}" then gosub 1800: goto 1500
1640 if k > 32 and k < 96 then gosub 1700: goto 1500
1650 if k < 133 or k > 140 then 1520
1660 rem the codes run f1, f3, f5, f7, f2, f4, f6, f8
1670 on k-132 gosub 1900,2100,800,2400,2000,2200,2300,2500
1680 goto 1500
1700 rem --- fetch the shape of key k from the character rom
1710 a = 53248 + 8*(k and 63)
1720 rem the rom hides the i/o chips, so interrupts must stop meanwhile
1730 poke 56334,peek(56334) and 254: poke 1,peek(1) and 251
1740 for y = 0 to 7: p(y) = peek(a+y): next
1750 poke 1,peek(1) or 4: poke 56334,peek(56334) or 1
1760 m$ = "this is " + k$ + ": f1 teaches it"
1770 goto 1300
1800 rem --- del: wipe the picture
1810 for y = 0 to 7: p(y) = 0: next
1820 m$ = "draw with the cursor keys and space"
1830 goto 1300
1900 rem --- f1: give the picture a neuron of its own
1910 gosub 1200
1920 if n > 0 and d(w) = 0 then m$ = "already memory" + str$(w): return
1930 if n = 6 then m$ = "all six are in use: f2 forgets one": return
1940 n = n + 1: m = n
1950 for y = 0 to 7: m(m,y) = p(y): next
1960 d(m) = 0: v(m) = 3^32: t = t + v(m)
1970 gosub 2900: gosub 400
1980 m$ = "learned as memory" + str$(m)
1990 return
2000 rem --- f2: forget the nearest memory; the last one takes its place
2010 if n = 0 then m$ = "nothing to forget": return
2020 gosub 1200
2030 for y = 0 to 7: m(w,y) = m(n,y): next
2040 m = w: gosub 2900
2050 m = n: gosub 3000
2060 n = n - 1: m$ = "forgot memory" + str$(w)
2070 goto 600
2100 rem --- f3: flip one dot in each row
2110 c = 10: x = rnd(-ti)
2120 for y = 0 to 7: x = int(rnd(1)*8): gosub 200: next
2130 m$ = "8 dots damaged: f5 recalls"
2140 goto 600
2200 rem --- f4: show each memory in turn
2210 if n = 0 then m$ = "nothing to show: teach with f1": return
2220 br = br + 1: if br > n then br = 1
2230 for y = 0 to 7: p(y) = m(br,y): next
2240 m$ = "this is memory" + str$(br)
2250 goto 1300
2300 rem --- f6: leave the screen as basic likes it
2310 poke 53280,14: poke 53281,6: print "{clr}{lblu}";
2320 end
2400 rem --- f7: save a heading, then eight bytes for each memory
2410 m$ = "saving...": gosub 2700: if e then return
2420 open 2,8,2,"@0:memories,s,w": gosub 2800: if e then 2470
2430 print#2,"recall";
2440 if n > 0 then for i = 8 to 8*n+7: print#2,chr$(m(i/8,i and 7));: next
2450 close 2: gosub 2800
2460 if e = 0 then m$ = "memories saved:" + str$(n)
2470 close 2: close 15
2480 return
2500 rem --- f8: load them, once the whole file is known to be good
2510 m$ = "loading...": gosub 2700: if e then return
2520 open 2,8,2,"0:memories,s,r": gosub 2800
2530 if e = 62 then m$ = "no memories on this disk: f7 saves"
2540 if e then 2470
2550 f$ = ""
2560 get#2,k$: f$ = f$ + left$(k$+chr$(0),1)
2570 if st = 0 and len(f$) < 55 then 2560
2580 gosub 2470
2590 k = (len(f$)-6) / 8: m$ = "the file 'memories' is not recall's"
2600 if left$(f$,6) <> "recall" or k <> int(k) then return
2610 n = k
2620 for m = 1 to 6
2630 if m > n then gosub 3000: goto 2660
2640 for y = 0 to 7: m(m,y) = asc(mid$(f$,8*m+y-1)): next
2650 gosub 2900
2660 next
2670 m$ = "memories loaded:" + str$(n)
2680 goto 600
2700 rem --- open the drive's command channel; e is not 0 if that fails
2710 gosub 1400
2720 open 15,8,15: close 15: e = st and 128
2730 if e then m$ = "there is no disk drive": return
2740 open 15,8,15
2750 return
2800 rem --- e is the drive's error number, and m$ its complaint
2810 input#15,e,e$,a,b: if e < 20 then e = 0
2820 if e = 67 then e$ = "disk full": rem as a 1541 says when no block is free
2830 if e then m$ = left$("disk error" + str$(e) + ": " + e$,38)
2840 return
2900 rem --- draw memory m at a quarter of the size
2910 a = 1024 + 40*(r(m)-4) + x(m) + 1
2920 for y = 0 to 6 step 2
2930 p = m(m,y): b = m(m,y+1)
2940 for x = 3 to 0 step -1
2950 poke a+x,q((p and 3)*4 + (b and 3)): p = p/4: b = b/4
2960 next
2970 a = a + l
2980 next
2990 return
3000 rem --- draw the empty place of memory m
3010 poke 214,r(m)-6: print: poke 211,x(m)
3020 print "{gry1}U" mid$(str$(m),2) "CCCI"
3030 for y = 1 to 4
3040 poke 211,x(m): print "B" c$(m) "    {gry1}B"
3050 next
3060 poke 211,x(m): print "JCCCCK"
3070 poke 211,x(m): print "      {down}{left}{left}{left}{left}{left}{left}      "
3080 return
3100 rem --- start: the busiest variables first, for speed
3110 dim m,y,p,f,b,x,a,d,t,c,s,n,e,l,r,cr
3120 dim p(7),m(6,7),b(7),d(6),v(6),c(15),s(11),a(7),x(6),r(6),q(15)
3130 dim b$(64),c$(6),e$(7),up$(15),lo$(15)
3140 l = 40: r = 41: cr = 54272: rem to the two cells below, and to the colour
3150 sp$ = "                                      "
3160 poke 53280,0: poke 53281,0
3170 print "{clr}{swuc}{lblu}{rvon} recall          an associative memory {gry1}"
3180 print "UCCCCCCCCCCCCCCCCI"
3190 for y = 1 to 16: print "B                B": next
3200 print "JCCCCCCCCCCCCCCCCK{down}{down}"
3210 print "{wht} f1{gry2} teach  {wht}f3{gry2} damage {wht}f5{gry2} recall {wht}f7{gry2} save"
3220 print "{wht} f2{gry2} forget {wht}f4{gry2} browse {wht}f6{gry2} quit   {wht}f8{gry2} load"
3230 print "{wht} a-z 0-9{gry2} shapes      {wht}del{gry2} wipe"
3240 print "{wht} cursor keys{gry2} move    {wht}space{gry2} flip a dot{home}"
3300 rem --- tables
3310 for x = 0 to 7: b(x) = 2^(7-x): a(x) = 1105 + 80*x: read e$(x): next
3320 for i = 0 to 11: read s(i): next
3330 for i = 0 to 3: read u$(i), l$(i): next
3340 for i = 0 to 15
3350 read q(i): c(i) = c(i/2) + (i and 1): rem c counts the bits of i
3360 up$(i) = u$(i/4) + u$(i and 3): lo$(i) = l$(i/4) + l$(i and 3)
3370 next
3400 rem --- six places, and three memories to begin with
3410 n = 3
3420 for m = 1 to 6
3430 i = int(m/4): x(m) = 12 + 7*m - 21*i: r(m) = 6 + 9*i
3440 c$(m) = mid$("{lred}{yel}{lgrn}{cyn}{lblu}{gry3}",m,1)
3450 gosub 3000
3460 if m <= n then for y = 0 to 7: read m(m,y): next: gosub 2900
3470 next
3480 gosub 2200
3490 m$ = "ready: f3 damages it, f5 recalls it"
3500 goto 1500
3600 rem --- the end of a bar, in eighths
3610 data "{rvof}","{rvof}{CBM-G}","{rvof}{CBM-H}","{rvof}{CBM-J}","{rvof}{CBM-K}","{CBM-L}{rvof}","{CBM-N}{rvof}","{CBM-M}{rvof}"
3620 rem screen codes of a dot: dark, lit, and dark under the cursor
3630 data 32,32,32,46, 207,247,244,160, 85,73,74,75
3640 rem the upper and lower halves of two dots
3650 data "{rvof}    ","{rvof}{gry1} . ."
3660 data "{rvof}  {cyn}{rvon}O{CBM-Y}","{rvof}{gry1} .{cyn}{rvon}{CBM-H} "
3670 data "{cyn}{rvon}O{CBM-Y}{rvof}  ","{cyn}{rvon}{CBM-H} {rvof}{gry1} ."
3680 data "{cyn}{rvon}O{CBM-Y}O{CBM-Y}","{cyn}{rvon}{CBM-H} {CBM-H} "
3690 rem screen codes of every block of two by two
3700 data 32,108,123,98,124,225,255,254,126,127,97,252,226,251,236,160
3710 rem a heart, a face and a rocket
3720 data 102,255,255,255,126,60,24,0
3730 data 60,66,165,129,165,153,66,60
3740 data 24,60,36,60,60,126,219,129
