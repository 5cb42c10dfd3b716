10 rem prints what is left of a loan each month, in pounds and pence
20 def fn r(x)=int(x*100+.5)/100
30 for rate=3 to 12:m=rate/1200:owed=25000
40 pay=fn r(owed*m/(1-(1+m)^-180))
50 for k=1 to 180:due=fn r(owed*m):owed=fn r(owed+due-pay)
60 print right$("  "+str$(k),4);tab(6);due;tab(18);owed
70 next k,rate
