"""What builds c64emu: the ROMs from assembly, and the core from Python. Not installed."""
