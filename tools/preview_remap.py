"""The same as `retroblood preview`. Run it with --help."""

import sys

from retroblood.cli import main

if __name__ == "__main__":
    sys.exit(main(["preview", *sys.argv[1:]]))
