10 rem enciphers a text with a key, and counts its letters
20 dim c(26): k$ = "lemon"
30 for r = 1 to 60: restore
40 read t$: if t$ = "*" then 120
50 o$ = ""
60 for i = 1 to len(t$): c$ = mid$(t$, i, 1)
70 if c$ < "a" or c$ > "z" then 100
80 p = p + 1 + len(k$) * (p = len(k$)): n = asc(c$) + asc(mid$(k$, p)) - 130
90 n = n + 26 * (n > 25): c(n) = c(n) + 1: c$ = chr$(65 + n)
100 o$ = o$ + c$: next
110 print o$: goto 40
120 next r
130 data "attack the castle at dawn", "bring forty ladders"
140 data "the password is swordfish", "*"
