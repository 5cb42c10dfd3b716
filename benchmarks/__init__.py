"""Times c64emu beside its peers: `python -m benchmarks --help`."""
