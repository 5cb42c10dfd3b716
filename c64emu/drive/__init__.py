"""What hangs on the serial bus: 1541 drives with their .d64 images, and a printer."""

from c64emu.drive.disk import Disk, File

__all__ = ["Disk", "File"]
