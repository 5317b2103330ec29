from searchroc.cli import main

main()
