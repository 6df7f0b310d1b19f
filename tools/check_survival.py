"""The same as `retroblood check`. Run it with --help."""

import sys

from retroblood.cli import main

if __name__ == "__main__":
    sys.exit(main(["check", *sys.argv[1:]]))
