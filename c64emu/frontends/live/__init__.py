"""What the window and the terminal share: running in real time, for a person who is watching."""
