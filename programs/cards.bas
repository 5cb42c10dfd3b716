10 rem cards: a card index, kept in order in a sequential file
20 rem
30 rem c$(1) to c$(n) the cards: 16 characters of name, then 21 of note
40 rem c the chosen card     t the card at the top of the screen
50 goto 400
100 rem --- show the page that has card c
110 if c > n then c = n
120 if c < 1 then c = 1
130 t = 1 + 16*int((c-1)/16): print "{home}{down}{down}"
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
440 print "{clr}{swuc}{lgrn}{rvon} cards             a card index on disk {rvof}";
450 print "{down}{lgrn} name             note"
460 poke 214,21: print
470 print "{wht} f1{gry3} add   {wht}f3{gry3} find   {wht}f5{gry3} edit  {wht}f6{gry3} quit"
480 print "{wht} crsr{gry3} choose, turn page   {wht}del{gry3} remove"
490 gosub 1800
500 gosub 100
510 gosub 300
600 rem --- wait for a key, and obey it
610 get k$: if k$ = "" then 600
620 m$ = ""
630 if k$ = "{f1}" then gosub 800: goto 500
640 if k$ = "{f6}" then poke 53280,14: poke 53281,6: print "{clr}{lblu}";: end
650 if n = 0 then 600
660 if k$ = "{f3}" then gosub 1100: goto 500
670 if k$ = "{f5}" then gosub 900: goto 500
680 if k$ = "{del}" then gosub 1000: goto 500
690 if k$ = "{rght}" then c = c + 16: goto 500
700 if k$ = "{left}" then c = c - 16: goto 500
710 i = c: c = c - (k$ = "{down}" and c < n) + (k$ = "{up}" and c > 1)
720 if c < t or c > t+15 then 500
730 gosub 200: i = c: gosub 200
740 goto 600
800 rem --- f1: add a card
810 if n = mx then m$ = "the index is full": return
820 r$ = "": gosub 1400: if r$ = "" then return
830 gosub 1200
840 goto 1600
900 rem --- f5: change the chosen card
910 r$ = c$(c): gosub 1400: if r$ = "" then return
920 gosub 1300: gosub 1200
930 goto 1600
1000 rem --- del: remove the chosen card
1010 m$ = "remove this card? y or n": gosub 300
1020 get k$: if k$ = "" then 1020
1030 m$ = "": if k$ <> "y" then return
1040 gosub 1300
1050 goto 1600
1100 rem --- f3: go to the next card that has some text in it
1110 p$ = "find: ": a$ = f$: l = 21: gosub 1500: f$ = a$
1120 if f$ = "" then return
1130 for j = 0 to n-1
1140 i = c + j + 1: if i > n then i = i - n
1150 for k = 1 to 38-len(f$)
1160 if mid$(c$(i),k,len(f$)) = f$ then c = i: m$ = "found " + f$: return
1170 next k,j
1180 m$ = "no card has " + f$
1190 return
1200 rem --- put card r$ in its place, which becomes c
1210 n = n + 1: c = n
1220 if c > 1 and c$(c-1) > r$ then c$(c) = c$(c-1): c = c - 1: goto 1220
1230 c$(c) = r$
1240 return
1300 rem --- take out card c
1310 for i = c to n: c$(i) = c$(i+1): next: n = n - 1
1320 return
1400 rem --- have the user fill in card r$; with no name, it comes back empty
1410 p$ = "name: ": a$ = left$(r$,16): l = 16: gosub 1500
1420 if a$ = "" then r$ = "": return
1430 n$ = left$(a$+sp$,16)
1440 p$ = "note: ": a$ = mid$(r$,17): l = 21: gosub 1500
1450 r$ = n$ + left$(a$+sp$,21)
1460 return
1500 rem --- edit a$, of up to l characters, after the prompt p$
1510 if right$(a$,1) = " " then a$ = left$(a$,len(a$)-1): goto 1500
1520 m$ = p$ + a$ + "{CBM-P}": gosub 300
1530 get k$: if k$ = "" then 1530
1540 if k$ = chr$(13) then m$ = "": return
1550 if k$ = "{del}" and a$ <> "" then a$ = left$(a$,len(a$)-1)
1560 if k$ = chr$(34) then k$ = "'": rem a quote would upset the screen editor
1570 if k$ >= " " and k$ <= "_" and len(a$) < l then a$ = a$ + k$
1580 goto 1520
1600 rem --- save under another name first, so that a full disk loses nothing
1610 if ro then m$ = "not saved: " + ro$: return
1620 m$ = "saving...": gosub 300
1630 open 15,8,15,"s0:cards.new"
1640 open 2,8,2,"0:cards.new,s,w": gosub 2100: if e then 1710
1650 print#2,"card index"
1660 if n > 0 then for i = 1 to n: print#2,c$(i): next
1670 gosub 2100: if e then 1710
1680 close 2: gosub 2100: if e then 1710
1690 print#15,"s0:cards": gosub 2100: if e then 1710
1700 print#15,"r0:cards=cards.new": gosub 2100
1710 close 2: close 15
1720 m$ = "cards saved:" + str$(n): if e then m$ = "not saved: " + e$
1730 return
1800 rem --- load the cards; ro forbids saving over a file that was not read
1810 m$ = "loading...": gosub 300
1820 open 15,8,15: close 15
1830 if st and 128 then ro = 1: ro$ = "there is no disk drive": m$ = ro$: return
1840 open 15,8,15: open 2,8,2,"0:cards,s,r": gosub 2100
1850 if e = 62 then m$ = "no cards yet: f1 adds one": goto 1930
1860 if e then ro = 1: ro$ = e$: goto 1930
1870 gosub 2000
1880 if a$ <> "card index" then ro = 1: ro$ = "'cards' is another file"
1890 if ef or ro then m$ = "cards loaded:" + str$(n): goto 1930
1900 if n = mx then ro = 1: ro$ = "too many cards": goto 1930
1910 gosub 2000: n = n + 1: c$(n) = left$(a$+sp$,37)
1920 goto 1890
1930 close 2: close 15: if ro then m$ = ro$
1940 return
2000 rem --- read a line into a$; ef is not 0 at the file's end
2010 a$ = ""
2020 get#2,k$: ef = st
2030 if k$ <> chr$(13) then a$ = left$(a$+k$,37): if ef = 0 then 2020
2040 return
2100 rem --- e is the drive's error number, and e$ its complaint
2110 input#15,e,e$,k,k: if e < 20 then e = 0
2120 return
