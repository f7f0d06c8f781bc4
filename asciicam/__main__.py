from asciicam.cli import main

main()
