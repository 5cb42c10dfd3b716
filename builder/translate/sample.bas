10 rem what programs mostly do; the translator lays its code out for this
15 dim i,j,k,x,y,d,c,h,w,p,e,n,q,t,f,r,l,z,g,v,sc,sum,dt,vx,vy,c$,s$,t$,k$,u$
20 dim a(30),b%(6,6),m(4,4),n$(30):def fn h(x)=x*x+1:v=53248:sc=1024:g=9.81
25 poke214,23:print:t$="the quick brown fox":x=1.5:y=.3:dt=.05:vx=3.7:vy=11.2
30 i=i+1:a(i)=i*1.5+a(i-1):read d,n$(i):sum=sum+d*a(i)/7
40 if d>4 then restore
50 forj=0to3:b%(j,iand3)=b%(j,1)+j-i:m(j,d-1)=m(j+1,2)*.9+b%(j,0)*y:k=k+1:nextj
60 ifi<>3andk>5ord=1thengosub200
70 pokesc+i+40*j,peek(sc+k)and63:p=int(rnd(1)*40)+1:e=e-p/3
80 c$=mid$(t$,d*3,1):if c$="q" then 100
90 s$=left$(t$,4)+c$+chr$(65+i):l=len(s$)+asc(c$):getk$:ifk$<>""then90
95 ifn$(i)<n$(i-1)thenu$=n$(i):n$(i)=n$(i-1):n$(i-1)=u$
100 on(iand3)+1goto110,120,130,130
110 print "score";k;tab(20)s$:z=abs(e)*sgn(-p)+fn h(.5):goto 130
120 printchr$(205.5+rnd(1));right$(str$(p),1);:w=val("12")-(p<e)
130 fort=1to4:next:c=0
140 vy=vy-g*dt:x=x+vx*dt:y=y+vy*dt:ify<0theny=-y:vy=-vy*.8
150 c=c+1:h=c*i-d:ifh=int(h/2)*2thenf=f+1
160 ifa(c)>a(d)thenw=a(c):a(c)=a(d):a(d)=w
170 ifc<3then150
175 forj=10to0step-5:r=r+a(j)/(j+x):next:print"*";
180 ifi=8*int(i/8)thenprintsqr(sum)+sin(y)+log(k):pokev+32,0
190 ifi<30goto30
195 end
200 n=n+1:q=(n-2)*(k+d):if q>=100 then q=0
210 return
300 data 1,one,3,"two",2,three,5,four
