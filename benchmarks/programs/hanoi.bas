10 rem the towers of hanoi, with a stack of its own
20 dim n(15), f(15), t(15)
30 n(0) = 13: f(0) = 1: t(0) = 3
40 gosub 100: print moves; "moves": goto 200
100 if n(s) = 0 then return
110 n(s+1) = n(s) - 1: f(s+1) = f(s): t(s+1) = 6 - f(s) - t(s)
120 s = s + 1: gosub 100: s = s - 1
130 moves = moves + 1
140 n(s+1) = n(s) - 1: f(s+1) = 6 - f(s) - t(s): t(s+1) = t(s)
150 s = s + 1: gosub 100: s = s - 1
160 return
200 rem done
