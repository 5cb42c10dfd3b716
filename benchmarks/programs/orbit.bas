10 rem a comet's orbit, plotted on the screen
20 x = 1: v = .7: dt = .004: print chr$(147)
30 for i = 1 to 3000
40 r = sqr(x * x + y * y): a = dt / (r * r * r)
50 u = u - a * x: v = v - a * y
60 x = x + u * dt: y = y + v * dt
70 poke 1024 + 40 * int(12 - 10 * y) + int(12 + 20 * x), 46
80 next i
