"""Disk images, folders and archives, with no machine."""
