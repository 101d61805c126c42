"""The time and the peak memory of flagging hours of speech: hours.py WAV -o OUT."""

import json
import sys
from pathlib import Path

from bench import ASRCONF, timed

from asrconf.io.audio import Recording
from asrconf.io.files import write_whole

if __name__ == "__main__":
    audio = Path(sys.argv[1])
    files = audio, audio.with_suffix(".txt"), "-o", audio.with_suffix(".jsonl")
    cost = timed(*ASRCONF, "flag", *files, "--device", "cpu")
    write_whole(Path(sys.argv[3]), [json.dumps(cost | {"hours": Recording(audio).seconds / 3600})])
