"""A Commodore 64 that needs no Commodore ROMs."""
