"""Lists a random sample of a folder's clips: sample.py METADATA COUNT -o OUT."""

import random
import sys
from pathlib import Path

from asrconf.io import formats

if __name__ == "__main__":
    clips = formats.read(Path(sys.argv[1]).absolute())
    chosen = random.Random(0).sample(clips, min(int(sys.argv[2]), len(clips)))
    formats.write(Path(sys.argv[4]), chosen)
