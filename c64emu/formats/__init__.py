"""PETSCII, listings and program files: bytes in, bytes out, no machine."""
