10 rem lander: set the ship down gently on the green pad
20 rem
30 rem x,y where the ship is, as a sprite     dx,dy how fast it moves
40 rem fu the fuel                            p the pad's first column
50 goto 700
100 rem --- one step of the flight
110 k = peek(197): j = 255 - peek(56320): b = 0
120 if fu = 0 then 170
130 if k = 60 or (j and 17) then dy = dy - .3: b = 2
140 if k = 10 or (j and 4) then dx = dx - .2: b = b + 1
150 if k = 18 or (j and 8) then dx = dx + .2: b = b + 1
160 fu = fu - b: if fu < 0 then fu = 0
170 dy = dy + .1: x = x + dx: y = y + dy
180 if x < 24 or x > 320 then x = x - dx: dx = -dx/2
190 if y < 60 then y = 60: dy = 0
200 rem the flame is a second sprite, and the roar is the noise waveform
210 poke v,x and 255: poke v+2,x and 255: poke v+16,-3*(x > 255)
220 poke v+1,y: poke v+3,y+15: poke v+21,1 + (b and 2): poke s+4,128 - (b > 0)
230 a$ = "{lgrn} safe": if dy > 1.5 or abs(dx) > 1 then a$ = "{lred} fast"
240 print "{home}{wht} fuel" fu "{left} " tab(12) a$
250 if k = 62 then 600
260 rem the stars collide too, so only a ship near the ground counts
270 if ((peek(v+31) and 1) = 0 or y < 160) and y < 210 then 100
300 rem --- touchdown
310 poke s+4,128: poke v+21,1
320 if x < 22 + 8*p or x > 42 + 8*p then m$ = "you missed the pad": goto 400
330 if dy > 1.5 or abs(dx) > 1 then m$ = "you came in too fast": goto 400
340 poke v+1,205: sc = sc + 100 + fu: m$ = "a safe landing!"
350 poke s+5,9: poke s+6,0
360 for i = 4 to 8
370 poke s+1,8*i: poke s+4,17: for j = 1 to 100: next: poke s+4,16
380 next
390 goto 500
400 rem --- a bang, and a ship in pieces
410 poke s+1,4: poke s+5,12: poke s+6,0: poke s+4,129: poke v+39,8
420 for i = 832 to 894: poke i,peek(i) and rnd(1)*256: next
430 sc = 0
500 rem --- offer another flight
510 print "{home}" tab(26) "{wht}score" sc "{left}    "
520 print "{down}{down}{down}{yel}" tab(20-len(m$)/2) m$
530 print "{down}{wht}" tab(6) "return flies again, q quits": poke 198,0
540 get k$: if k$ = "q" then 600
550 if k$ <> chr$(13) then 540
560 gosub 900: gosub 1200: goto 100
600 rem --- leave the machine as basic likes it
610 poke v+21,0: poke s+24,0: poke 198,0
620 poke v+32,14: poke v+33,6: print "{clr}{lblu}";
630 end
700 rem --- start
710 dim x,y,dx,dy,k,j,b,v,s,fu
720 v = 53248: s = 54272: poke v+32,0: poke v+33,0
730 for i = 0 to 23: poke s+i,0: next: poke s+24,15
740 poke 2040,13: poke 2041,14: poke v+40,7
750 print "{clr}{down}{down}{down}{down}{yel}" tab(14) "l a n d e r{down}{down}"
760 print "{gry3}  set the ship down on the green pad,"
770 print "  while the dial says {lgrn}safe{down}{down}"
780 print "{wht}  space{gry2} or joystick up    brake{down}"
790 print "{wht}  a d{gry2}   or left, right    steer{down}"
800 print "{wht}  q{gry2}                       quit{down}{down}"
810 print "{yel}  press return to start"
820 goto 540
900 rem --- draw the stars, the pad, and hills on both sides of it
910 poke v+21,0: print "{clr}": i = rnd(-ti)
920 for i = 1 to 25
930 a = 1104 + int(rnd(1)*440): poke a,46: poke a+54272,11 + (i and 1)
940 next
950 p = 3 + int(rnd(1)*30): h = 3: t = 160
960 for c = p to p+4: gosub 1100: poke a+54272,5: next
970 d = 1: e = 39: c = p + 5: gosub 1000
980 d = -1: e = 0: c = p - 1
1000 rem --- hills from column c to column e, in direction d
1010 h = 3
1020 for c = c to e step d
1030 r = int(rnd(1)*4): t = 160
1040 if r > 1 and h < 7 then h = h + 1: t = 228 + 5*d
1050 if r = 0 and h > 2 then t = 228 - 5*d
1060 gosub 1100: if t = 228 - 5*d then h = h - 1
1070 next
1080 return
1100 rem --- column c is h cells high, and screen code t is its top
1110 a = 2024 + c
1120 for i = 1 to h: a = a - 40: poke a,160: poke a+54272,12: next
1130 poke a,t
1140 return
1200 rem --- a new ship
1210 restore: for i = 832 to 958: a = 0: if i < 920 then read a
1220 poke i,a: next
1230 x = 160: y = 60: dx = 0: dy = 0: fu = 150: poke v+39,1
1240 poke s+1,10: poke s+4,0: poke s+5,0: poke s+6,162
1250 print "{home}" tab(26) "{wht}score" sc
1260 return
1300 rem --- the ship, three bytes a row, then its flame
1310 data 0,126,0, 1,255,128, 3,255,192, 7,195,224, 7,129,224, 7,129,224
1320 data 7,195,224, 3,255,192, 1,255,128, 15,255,240, 15,255,240, 13,219,176
1330 data 15,255,240, 24,126,24, 24,60,24, 48,0,12, 48,0,12, 96,0,6
1340 data 96,0,6, 96,0,6, 248,0,31, 0
1350 data 0,60,0, 0,126,0, 0,126,0, 0,60,0, 0,60,0, 0,24,0, 0,24,0, 0,8,0
