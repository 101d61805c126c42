from asrconf.cli import main

main()
