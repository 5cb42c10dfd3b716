"""Small programs that each repeat one kind of work, and how to time them in emulated cycles."""

from differential.outcome import CURSOR_HIDDEN, program_of

TURNS = 40
LONGEST_CYCLES = 30_000_000
SETUP = 'a=1:b=2.5:c=300:d=7:k%=5:a$="hello":b$="the quick brown"+" fox":o=20:'
SETUP += "dim v(20),u(300),w%(9,9),s$(9),m(3,3,3)"
TAIL = '9000 end\n9010 return\n9020 data 12,3.5,word,"in quotes"'
VARIABLES = ":".join(f"{first}{second}=1" for first in "pq" for second in "abcdefghijklmnopq")
LINES = "\n".join(f"{number} rem" for number in range(3000, 6000, 50))

STATEMENTS = r"""
:|::::|rem|rem a longer remark, as programs have them|data 1,2,3,4,5,6,7,8,9,10|restore
d=a|d=b|let d=a|d=1|d=123|d=53280|d=1.5|d=.25|d=z|d={$ff}|d=k%|k%=d|k%=1|k%=c|d = a + b|d=st|d=ti
dd=a|ddddd=a|d=a+b|d=a-b|d=a*b|d=c/b|d=b^b|d=c^2|d=a+b+c+a|d=a*b+c*b|d=c-b*b/c|d=a+1|d=c*2|d=c/2|d=c*40+d*0
d=(a)|d=((a+b)*(c-a))|d=-a|d=-1|d=+a|d=not a|d=c and 255|d=c or a|d=a and a and a
d=a<b|d=a>b|d=a=a|d=a<>b|d=a>=b|d=a<b and b<c|d=a>b or b>c
if a then|if z then|if a>b then d=1|if a<b then d=1|if a=2 then print "a message that is never printed":d=1
if a$="" then|if a$="hello" then|if a$<>b$ then|if a$<"x" then|if b$=b$ then|if a$="y" or a$="n" then
d=sgn(b)|d=int(b)|d=int(c/7)|d=abs(b)|d=sqr(c)|d=rnd(1)|d=int(rnd(1)*6)+1|d=log(c)|d=exp(b)|d=cos(b)|d=sin(b)|d=tan(b)
d=atn(b)|d=pos(0)|d=usr(a)|d=peek(c)|d=peek(53280)|poke 251,1|poke c+500,a|poke 1024+c,peek(c)and 15|wait 1,1|sys 828
d=v(1)|d=v(a+1)|d=v(k%)|d=u(c)|d=v(o)
d=v(a)|d=v(k%+9)|v(a)=b|d=w%(a,a)|d=w%(9,9)|w%(a,k%)=c|d=m(a,a,a)|m(1,2,3)=b|d=v(v(a))|v(a)=v(a)+w%(a,a)*b
c$=a$|c$="literal"|c$=""|c$="a literal of some forty characters in all"|c$=b$|c$=a$+a$|c$=b$+b$+b$|c$=a$+"!"
s$(a)=a$|c$=s$(a)|c$=left$(b$,3)|c$=left$(b$,18)|c$=right$(b$,3)|c$=mid$(b$,5)|c$=mid$(b$,a,1)|c$=chr$(65)
c$=str$(a)|c$=str$(c)|c$=str$(b)|d=val("12")|d=val(a$)|d=len(a$)|d=asc(a$)|d=asc(mid$(b$,a,a))|c$=ti$|ti$="123456"
d=fn f(a)|d=fn f(fn f(b))|def fn g(a)=a+1|get c$|get c$,c$|get d
restore:read d|restore:read d,d|restore:read d,d,c$|restore:read d,d,c$,c$|restore:read k%
gosub 9010|gosub 2|on a gosub 9010|on 3 gosub 9010,9010,9010|on z goto 9000,9000|goto 30|go to 30|if a then 30
if a goto 30|for j=1 to 1:next|for j=1 to 1:next j|for j=a to b step c:next|for j=1 to 10:next|for j=1 to 10:next j
for j=10 to 1 step -1:next|for j=0 to 1 step .1:next|for j=1 to 20 step 2:next|for j=1 to 3:for l=1 to 3:next l,j
for j=2 to 3:next|for j=1 to 200:next
for j=4 to 7:next|for j=8 to 15:next|for j=16 to 31:next|for j=32 to 50:next|for j=64 to 80:next
for j=128 to 148:next|for j=256 to 276:next|for j=512 to 532:next|for j=1024 to 1044:next|for j=2048 to 2068:next
for j=4096 to 4116:next|for j=8192 to 8212:next|for j=20000 to 20020:next|for j=49152 to 49172:next
print "{home}";|print "{home}"|print "{home}a line of some thirty characters"|print "{home}";a$;a$;a$
print "{home}";a|print "{home}";c;b|print "{home}",a,a|print "{home}"tab(20)|print "{home}"spc(1)spc(1)spc(1)
print chr$(19);|print|print#1,"{home}";|cmd 1,;:print#1,;|open 2,3:close 2|get#1,c$
"""


def repeated(statement, setup="", before="", after=""):
    head = "1 goto 5\n2 return\n5 poke 828,96:poke 785,60:poke 786,3:open 1,3:def fn f(a)=a*a"
    lines = [head, f"10 i=0:{SETUP}", setup and f"11 {setup}", before]
    lines += [f"19 for i=1 to {TURNS}", f"20 {statement}", "30 next:end", after, TAIL]
    return "\n".join(filter(None, lines))


PROGRAMS = {text: repeated(text) for text in STATEMENTS.strip().replace("\n", "|").split("|")}
PROGRAMS |= {f"{text} after many variables": repeated(text, VARIABLES) for text in ("d=qq", "pa=pq+qa", "d=z")}
PROGRAMS |= {
    f"{text} after many lines": repeated(text, after=LINES)
    for text in ("gosub 9010", "restore:read d", "gosub 2", "if a then 30")
}
PROGRAMS["gosub past lines of one page"] = repeated(
    "gosub 250", after="\n".join(f"{number} rem" for number in range(100, 250, 3)) + "\n250 return"
)
PROGRAMS["many short lines"] = repeated(":", after="").replace("30 next", "21 :\n22 :\n23 :\n24 :\n25 :\n30 next")
PROGRAMS["the last of many arrays"] = repeated("d=z(a)", "dim e(1),f(1),g(1),h(1),j(1),l(1),n(1),o(1),p(1),z(1)")
PROGRAMS["new variables"] = f"1 for i=1 to 2:next:{VARIABLES}"
PROGRAMS["new variables below an array"] = f"1 dim v(300):{VARIABLES}"
PROGRAMS["large arrays"] = "1 dim v(2000),w%(41,41),s$(1000)"
PROGRAMS["small arrays"] = "1 dim a(1),b(1),c(1),d(1),e(1),f(1),g(1),h(1),i(1),j(1),k(1,1),l(1,1)"
PROGRAMS["list"] = repeated(":", after=LINES).replace("next:end", "next:list -3500")


def cycles_of(c64, listing):
    """From the RETURN after RUN until BASIC waits for a key again."""
    c64.load(program_of(listing))
    c64.ram[631:635] = b"RUN\r"
    c64.ram[198] = 4
    began = c64.cycles
    c64.run(cycles=5000)
    for step in (100_000, 5000, 250):
        while c64.ram[CURSOR_HIDDEN] or c64.ram[198]:
            assert c64.cycles - began < LONGEST_CYCLES, c64.screen.text
            running = c64.snapshot()
            c64.run(cycles=step)
        c64.restore(running)
    return c64.cycles - began
