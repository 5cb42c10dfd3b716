"""The ways to watch and drive a `Session`: a window, a terminal, or none at all."""
