10 rem digs a labyrinth of 30 by 20 cells, six times
20 w=32:dim m%(703),st%(600),d(3),c(3):z=rnd(-5)
30 d(0)=1:d(1)=-1:d(2)=w:d(3)=-w
40 for r=1 to 6:for i=0 to 703:x=i and 31:m%(i)=-(x=0 or x=31 or i<w or i>671):next
50 p=33:m%(p)=1:s=0
60 n=0:for k=0 to 3:if m%(p+d(k))=0 then c(n)=d(k):n=n+1
70 next:if n then st%(s)=p:s=s+1:p=p+c(int(rnd(1)*n)):m%(p)=1:goto 60
80 if s then s=s-1:p=st%(s):goto 60
90 next r
