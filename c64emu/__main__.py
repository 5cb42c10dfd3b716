from c64emu.cli import main

main()
