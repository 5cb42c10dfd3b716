10 rem cards: a card index, kept in order in a sequential file
20 rem
30 rem c$(1) to c$(n) the cards: 16 characters of name, then 21 of note
40 rem c the chosen card     t the card at the top of the screen
50 goto 400
100 rem --- show the page that has card c
110 if c > n then c = n
120 if c < 1 then c = 1
130 t = 1 + 16*int((c-1)/16)
140 for i = t to t+15: gosub 200: next
150 return
200 rem --- show card i, in reverse if it is the chosen one
210 poke 214,2+i-t: print
220 if i > n then print sp$: return
230 print "{wht} ";: if i = c then print "{yel}{rvon}";
240 print left$(c$(i),16) " " mid$(c$(i),17)
250 return
300 rem --- put m$ on the status line
310 poke 214,19: print: print "{yel}" left$(" "+m$+sp$,39)
320 return
400 rem --- start
410 dim i,c,t,n,c$(112): mx = 100
420 sp$ = "                                       "
430 poke 53280,11: poke 53281,11
440 poke 650,64: rem no key repeats, for this may be running fast
450 print "{clr}{swuc}{lgrn}{rvon} cards             a card index on disk {rvof}";
460 print "{lgrn} name             note"
470 poke 214,21: print
480 print "{wht} f1{gry3} add   {wht}f3{gry3} find   {wht}f5{gry3} edit  {wht}f6{gry3} quit"
490 print "{wht} crsr{gry3} choose, turn page   {wht}del{gry3} remove"
500 gosub 1900
510 gosub 100
520 gosub 300
600 rem --- wait for a key, and obey it
610 get k$: if k$ = "" then 600
620 m$ = ""
630 if k$ = "{f1}" then gosub 900: goto 510
640 if k$ = "{f6}" then 800
650 if n = 0 then 600
660 if k$ = "{f3}" then gosub 1200: goto 510
670 if k$ = "{f5}" then gosub 1000: goto 510
680 if k$ = "{del}" then gosub 1100: goto 510
690 if k$ = "{rght}" then c = c + 16: goto 510
700 if k$ = "{left}" then c = c - 16: goto 510
710 i = c: c = c - (k$ = "{down}" and c < n) + (k$ = "{up}" and c > 1)
720 if c < t or c > t+15 then 510
730 gosub 200: i = c: gosub 200
740 goto 600
800 rem --- f6: leave the machine as basic likes it
810 poke 650,0: poke 53280,14: poke 53281,6: print "{clr}{lblu}";
820 end
900 rem --- f1: add a card
910 if n = mx then m$ = "the index is full": return
920 r$ = "": gosub 1500: if r$ = "" then return
930 gosub 1300
940 goto 1700
1000 rem --- f5: change the chosen card
1010 r$ = c$(c): gosub 1500: if r$ = "" then return
1020 gosub 1400: gosub 1300
1030 goto 1700
1100 rem --- del: remove the chosen card
1110 m$ = "remove this card? y or n": gosub 300
1120 get k$: if k$ = "" then 1120
1130 m$ = "": if k$ <> "y" then return
1140 gosub 1400
1150 goto 1700
1200 rem --- f3: go to the next card that has some text in it
1210 p$ = "find: ": a$ = f$: l = 21: gosub 1600: f$ = a$
1220 if f$ = "" then return
1230 for j = 0 to n-1
1240 i = c + j + 1: if i > n then i = i - n
1250 for k = 1 to 38-len(f$)
1260 if mid$(c$(i),k,len(f$)) = f$ then c = i: m$ = "found " + f$: return
1270 next k,j
1280 m$ = "no card has " + f$
1290 return
1300 rem --- put card r$ in its place, which becomes c
1310 n = n + 1: c = n
1320 if c > 1 and c$(c-1) > r$ then c$(c) = c$(c-1): c = c - 1: goto 1320
1330 c$(c) = r$
1340 return
1400 rem --- take out card c
1410 for i = c to n: c$(i) = c$(i+1): next: n = n - 1
1420 return
1500 rem --- have the user fill in card r$; with no name, it comes back empty
1510 p$ = "name: ": a$ = left$(r$,16): l = 16: gosub 1600
1520 if a$ = "" then r$ = "": return
1530 n$ = left$(a$+sp$,16)
1540 p$ = "note: ": a$ = mid$(r$,17): l = 21: gosub 1600
1550 r$ = n$ + left$(a$+sp$,21)
1560 return
1600 rem --- edit a$, of up to l characters, after the prompt p$
1610 if right$(a$,1) = " " then a$ = left$(a$,len(a$)-1): goto 1600
1620 m$ = p$ + a$ + "{CBM-P}": gosub 300
1630 get k$: if k$ = "" then 1630
1640 if k$ = chr$(13) then m$ = "": return
1650 if k$ = "{del}" and a$ <> "" then a$ = left$(a$,len(a$)-1)
1660 if k$ = chr$(34) then k$ = "'": rem a quote would upset the screen editor
1670 if k$ >= " " and k$ <= "_" and len(a$) < l then a$ = a$ + k$
1680 goto 1620
1700 rem --- save under another name first, so that a full disk loses nothing
1710 if ro then m$ = "not saved: " + ro$: return
1720 m$ = "saving...": gosub 300
1730 open 15,8,15,"s0:cards.new"
1740 open 2,8,2,"0:cards.new,s,w": gosub 2200: if e then 1810
1750 print#2,"card index"
1760 if n > 0 then for i = 1 to n: print#2,c$(i): next
1770 gosub 2200: if e then 1810
1780 close 2: gosub 2200: if e then 1810
1790 print#15,"s0:cards": gosub 2200: if e then 1810
1800 print#15,"r0:cards=cards.new": gosub 2200
1810 close 2: close 15
1820 m$ = "cards saved:" + str$(n): if e then m$ = "not saved: " + e$
1830 return
1900 rem --- load the cards; ro forbids saving over a file that was not read
1910 m$ = "loading...": gosub 300
1920 open 15,8,15: close 15
1930 if st and 128 then ro = 1: ro$ = "there is no disk drive": m$ = ro$: return
1940 open 15,8,15: open 2,8,2,"0:cards,s,r": gosub 2200
1950 if e = 62 then m$ = "no cards yet: f1 adds one": goto 2030
1960 if e then ro = 1: ro$ = e$: goto 2030
1970 gosub 2100
1980 if a$ <> "card index" then ro = 1: ro$ = "'cards' is another file"
1990 if ef or ro then m$ = "cards loaded:" + str$(n): goto 2030
2000 if n = mx then ro = 1: ro$ = "too many cards": goto 2030
2010 gosub 2100: n = n + 1: c$(n) = left$(a$+sp$,37)
2020 goto 1990
2030 close 2: close 15: if ro then m$ = ro$
2040 return
2100 rem --- read a line into a$; ef is not 0 at the file's end
2110 a$ = ""
2120 get#2,k$: ef = st
2130 if k$ <> chr$(13) then a$ = left$(a$+k$,37): if ef = 0 then 2120
2140 return
2200 rem --- e is the drive's error number, and e$ its complaint
2210 input#15,e,e$,k,k: if e < 20 then e = 0
2220 if e = 67 then e$ = "disk full": rem as a 1541 says when no block is free
2230 return
