10 rem round: "frere jacques" (traditional), sung by the sid's three voices
20 rem
30 rem time goes in eighths of a bar; the voices come in two bars apart.
40 rem n(t+32) the note that begins at time t, or 0
50 rem lo(n), hi(n) the frequency of note n, as the sid wants it
60 goto 300
100 rem --- time t: sound all the new notes first, so that they are together
110 for v = 0 to 2
120 n = n(t+32-16*v): a = s + 7*v
130 if n then poke a+4,w: poke a,lo(n): poke a+1,hi(n): poke a+4,w+1
140 next
150 rem then wipe a column of the roll, and mark them in it
160 x = 5 + (t and 31): print "{home}{down}{down}" tab(x) wi$
170 for v = 0 to 2
180 n = n(t+32-16*v): a = 1744 - 40*n + x
190 if n then poke a,81: poke a+54272,c(v)
200 next
210 return
300 rem --- start
310 dim v,n,a,t,s,w,x,n(127),lo(15),hi(15),c(2)
320 s = 54272: w = 16: be = 16: c(0) = 7: c(1) = 10: c(2) = 3
330 for i = 0 to 23: poke s+i,0: next: poke s+24,15
340 for a = s to s+14 step 7: poke a+3,4: poke a+5,26: poke a+6,0: next
350 poke 53280,0: poke 53281,0
360 print "{clr}{pur}{rvon} round                    frere jacques {rvof}{down}"
370 rem note 1 is the g below middle c, and each next one is a semitone higher
380 n$ = "g g#a a#b c c#d d#e f f#g g#a "
390 for n = 15 to 1 step -1
400 f = 196 * 2^((n-1)/12) * 2^24/985248
410 hi(n) = int(f/256): lo(n) = f - 256*hi(n)
420 print "{gry2} " mid$(n$,2*n-1,2) "{gry1}B": wi$ = wi$ + " {down}{left}"
430 next
440 print "{down}{down}{wht} w{gry2} waveform    {wht}+ -{gry2} tempo    {wht}q{gry2} quit"
450 t = 32
460 for i = 1 to 32: read n, l: n(t) = n: t = t + l: next
500 rem --- play it through, keeping time by the clock
510 m$ = "playing                  ": gosub 800: ti$ = "000000": du = 0
520 for t = 0 to 95
530 gosub 100: du = du + be
540 get k$
550 if k$ = "w" then w = w + w: if w = 128 then w = 16
560 if k$ = "+" and be > 12 then be = be - 2
570 if k$ = "-" and be < 40 then be = be + 2
580 if k$ = "q" then 700
590 if ti < du then 590
600 next
610 m$ = "the end: space plays again": gosub 800
620 get k$: if k$ = " " then 500
630 if k$ <> "q" then 620
700 rem --- leave the machine as basic likes it
710 poke s+24,0: poke 53280,14: poke 53281,6: print "{clr}{lblu}";
720 end
800 rem --- put m$ on the status line
810 poke 214,21: print: print "{yel} " m$ "  "
820 return
900 rem --- the tune: a note and its length, two bars a line
910 data 6,2, 8,2, 10,2, 6,2, 6,2, 8,2, 10,2, 6,2
920 data 10,2, 11,2, 13,4, 10,2, 11,2, 13,4
930 data 13,1, 15,1, 13,1, 11,1, 10,2, 6,2, 13,1, 15,1, 13,1, 11,1, 10,2, 6,2
940 data 6,2, 1,2, 6,4, 6,2, 1,2, 6,4
