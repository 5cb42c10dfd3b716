"""The guest seen from outside: BASIC's variables and flow, the CPU, and what is printed.

It reads only what every ROM set lays out alike, and costs no speed until something is watched.
"""
