"""The workloads and the peers' models: prepare.py LISTING CLIPS TALKS MINUTES -o WAV."""

import itertools
import shutil
import sys
from dataclasses import replace
from pathlib import Path

from bench import join_audio
from ctranslate2.converters import TransformersConverter

from asrconf import models
from asrconf.calibration.presets import PRESETS
from asrconf.io import formats
from asrconf.io.audio import Recording
from asrconf.io.files import write_whole
from asrconf.models import hub
from asrconf.transcript import Utterance

PEERS = {"peer": "openai/whisper-base", "turbo": "openai/whisper-large-v3-turbo"}

if __name__ == "__main__":
    listing, path = formats.read(Path(sys.argv[1])), Path(sys.argv[6])
    clips = [replace(u, end=Recording(u.audio).seconds) for u in listing[: int(sys.argv[2])]]
    formats.write(path.with_name("clips.jsonl"), (replace(u, words=None) for u in clips))
    texts = sorted(Path(sys.argv[3]).rglob("*.txt"))
    talks = [Utterance(str(t), audio=str(a)) for t in texts for a in t.parent.glob(f"{t.stem}.*")]
    talks = [talk for talk in talks if talk.audio != talk.id]
    longest = max(talks, key=lambda talk: Recording(talk.audio).seconds)
    join_audio([longest], path)
    shutil.copy(longest.id, path.with_suffix(".txt"))
    edges = join_audio(itertools.cycle(talks), path.with_stem("hours"), 60 * float(sys.argv[4]))
    joined = itertools.islice(itertools.cycle(talks), len(edges) - 1)
    lines = (line.text + "\n" for talk in joined for line in formats.read(Path(talk.id)))
    write_whole(path.with_name("hours.txt"), lines)
    for name in PRESETS["best"].english:
        models.load(name, "cpu")  # downloads and converts it, which is not to be timed
    for folder, name in PEERS.items():
        converter = TransformersConverter(
            str(hub.locate(name)), copy_files=["tokenizer.json", "preprocessor_config.json"]
        )
        converter.convert(str(path.with_name(folder)), quantization="int8", force=True)
