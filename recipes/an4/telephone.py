"""Sends a listing's speech through the synthetic telephone line."""

import argparse
import sys
from pathlib import Path

from asrconf.errors import InputError
from asrconf.io import formats
from asrconf.io.files import check_outputs
from asrconf.research.telephone import degrade

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("listing", type=Path)
    parser.add_argument("--snr", type=float, required=True, metavar="DB")
    parser.add_argument("-o", type=Path, required=True, help="the new listing, beside its audio")
    given = parser.parse_args()
    try:
        check_outputs([given.o], [given.listing])
        clips = degrade(formats.read(given.listing), given.o.with_suffix(""), given.snr)
        formats.write(given.o, [*clips])
    except InputError as error:
        sys.exit(str(error))
