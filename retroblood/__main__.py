import sys

from retroblood.cli import main

sys.exit(main())
