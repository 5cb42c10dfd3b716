"""The VIC-II: the 6569 (PAL) and the 6567R8 (NTSC). Stalls, interrupts, collisions and pixels all come from one beam.

| Module | Holds |
|---|---|
| `chip`, `schedule` | What the board sees: the registers; the interrupt line, BA, and when the beam must catch up |
| `writes` | At which pixel a register takes hold, and which writes need not wait for the beam |
| `beam` | Takes the parts below through a span of cycles in which no register changes |
| `rows`, `dma` | The counters and fetches of the graphics and of the sprites |
| `sequencer`, `shifters` | Their shift registers, which turn bytes into dots |
| `collisions`, `canvas` | What is made of the dots |
| `outlook` | How soon a collision could come, for programs that have one interrupt them |
| `stalls`, `bus_values` | When the chip takes the bus, and what it leaves on it |
| `timing`, `layout` | Where in a line things happen, and where the sprites lie |

A span is as long as the rest of its line, and lines in which nothing shows are passed in one go. Unless someone is
drawing, pixels are put off to the end of the line. They are then made only for a sprite that could collide for the
first time since the register was read, with another sprite or some foreground within its outline. With
`Beam.stepwise` every span is one cycle, and no short cut is taken.

Left out: the RAM damage that shifted rows can cause, and the differences of the later 8565 and 8562.
"""
