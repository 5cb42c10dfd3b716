10 rem lander: set the ship down gently on the green pad
20 rem
30 rem x,y where the ship is, as a sprite     dx,dy how fast it moves
40 rem fu the fuel                            p the pad's first column
50 goto 800
100 rem --- one step of the flight; numbers are in variables, for speed
110 rem the flame is a second sprite, and the roar is the noise waveform
120 k = peek(ky): j = peek(jy): b = 0
130 if k = nk and j = nj then 200
140 if k = 62 then 700
150 if fu = 0 then 200
160 if k = 60 or (not j and 17) then dy = dy - th: b = 2
170 if k = 10 or (not j and 4) then dx = dx - th: b = b + 1
180 if k = 18 or (not j and 8) then dx = dx + th: b = b + 1
190 if b then fu = fu - 1: print "{home}{wht} fuel" fu "{left} "
200 dy = dy + g: x = x + dx: y = y + dy
210 if x < xl or x > xr then x = x - dx: dx = -dx/2
220 if y < yt then y = yt: dy = 0
230 poke v,x and m: poke v+2,x and m: poke v+1,y: poke v+3,y+9
240 poke hi,-3*(x >= mm): poke en,b or 1: poke no,gt + sgn(b)
250 j = dy > sa or abs(dx) > sa: if j <> fa then fa = j: gosub 500
260 if ((peek(cl) and 1) = 0 or y < yg) and y < yb then 120
300 rem --- touchdown
310 poke s+4,128: poke v+21,1
320 if x < 22 + 8*p or x > 42 + 8*p then m$ = "you missed the pad": goto 400
330 if fa then m$ = "you came in too fast": goto 400
340 poke v+1,205: sc = sc + 100 + fu: m$ = "a safe landing!"
350 poke s+5,9: poke s+6,0
360 for i = 4 to 8
370 poke s+1,8*i: poke s+4,17: for j = 1 to 100: next: poke s+4,16
380 next
390 goto 600
400 rem --- a bang, and a ship in pieces
410 poke s+1,4: poke s+5,12: poke s+6,0: poke s+4,129: poke v+39,8
420 poke 2040,15: sc = 0
430 goto 600
500 rem --- show whether the ship is too fast to land
510 a$ = "{lgrn}safe": if fa then a$ = "{lred}fast"
520 print "{home}" tab(16) a$
530 return
600 rem --- offer another flight
610 print "{home}" tab(26) "{wht}score" sc "{left}    "
620 print "{down}{down}{down}{yel}" tab(20-len(m$)/2) m$
630 print "{down}{wht}" tab(6) "return flies again, q quits": poke 198,0
640 get k$: if k$ = "q" then 700
650 if k$ <> chr$(13) then 640
660 gosub 1100: gosub 1400: goto 120
700 rem --- leave the machine as basic likes it
710 poke v+21,0: poke s+24,0: poke 198,0
720 poke v+32,14: poke v+33,6: print "{clr}{lblu}";
730 end
800 rem --- start
810 dim x,y,j,b,dx,dy,k,fu,fa
820 v = 53248: s = 54272: m = 255: mm = 256
830 g = .06: th = .2: sa = 1.5: rem gravity, thrust, and the safe speed
840 ky = 197: nk = 64: jy = 56320: nj = 127: rem controls, and their rest
850 xl = 24: xr = 320: yt = 60: yb = 210: rem the edges of the sky
860 yg = 160: rem stars collide too, so only a ship below this counts
870 hi = v + 16: en = v + 21: cl = v + 31: no = s + 4: gt = 128
880 poke v+32,0: poke v+33,0
890 for i = 0 to 23: poke s+i,0: next: poke s+24,15
900 poke 2041,14: poke v+40,7
910 print "{clr}{down}{down}{down}{down}{yel}" tab(14) "l a n d e r{down}{down}"
920 print "{gry3}  set the ship down on the green pad,{down}"
930 print "  while the dial says {lgrn}safe{down}{down}"
940 print "{wht}  space{gry2} or joystick up    brake{down}"
950 print "{wht}  a d{gry2}   or left, right    steer{down}"
960 print "{wht}  q{gry2}                       quit{down}{down}"
970 for i = 832 to 958: read a: poke i,a: next
980 for i = 0 to 62: poke 960+i,peek(832+i) and rnd(1)*256: next: rem the wreck
990 print "{yel}  press return to start"
1000 goto 640
1100 rem --- draw the stars, the pad, and hills on both sides of it
1110 poke v+21,0: print "{gry2}{clr}": i = rnd(-ti)
1120 for i = 1 to 25
1130 a = 1104 + int(rnd(1)*440): poke a,46
1140 next
1150 p = 3 + int(rnd(1)*30): h = 3: t = 160
1160 for c = p to p+4: gosub 1300: poke a+54272,5: next
1170 d = 1: e = 39: c = p + 5: gosub 1200
1180 d = -1: e = 0: c = p - 1
1200 rem --- hills from column c to column e, in direction d
1210 h = 3
1220 for c = c to e step d
1230 r = int(rnd(1)*4): t = 160
1240 if r > 1 and h < 7 then h = h + 1: t = 228 + 5*d
1250 if r = 0 and h > 2 then t = 228 - 5*d
1260 gosub 1300: if t = 228 - 5*d then h = h - 1
1270 next
1280 return
1300 rem --- column c is h cells high, and screen code t is its top
1310 a = 2024 + c - 40*h: poke a,t
1320 for i = a+40 to 2023 step 40: poke i,160: next
1330 return
1400 rem --- a new ship
1410 x = 160: y = 60: dx = 0: dy = 0: fu = 99: poke 2040,13: poke v+39,1
1420 poke s+1,10: poke s+4,0: poke s+5,0: poke s+6,162
1430 print "{home}{wht} fuel" fu tab(26) "score" sc
1440 fa = 0: goto 500
1500 rem --- the ship, three bytes a row, then its flame
1510 data 0,126,0, 1,255,128, 3,255,192, 7,195,224, 7,129,224, 7,129,224
1520 data 7,195,224, 3,255,192, 1,255,128, 15,255,240, 15,255,240, 13,219,176
1530 data 15,255,240, 24,126,24, 24,60,24, 48,0,12, 48,0,12, 96,0,6
1540 data 96,0,6, 96,0,6, 248,0,31, 0
1550 data 0,0,0, 0,0,0, 0,0,0, 0,0,0, 0,0,0, 0,0,0, 0,60,0
1560 data 0,126,0, 0,126,0, 0,126,0, 0,60,0, 0,60,0, 0,60,0, 0,24,0
1570 data 0,24,0, 0,24,0, 0,8,0, 0,16,0, 0,0,0, 0,8,0, 0,0,0
