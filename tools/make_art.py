"""Write the project's palettes and art: python tools/make_art.py [FOLDER]"""

import argparse
from pathlib import Path

from art.catalog import write_all

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Write palettes/ and tiles/ into a folder.")
    parser.add_argument("folder", nargs="?", type=Path, default=Path(__file__).parents[1])
    write_all(parser.parse_args().folder)
