"""faster-whisper, greedy with word times: peer.py MODEL PIPELINE INPUT OUT [SECONDS].

It imports nothing of ours, which would add to its time.
"""

import bisect
import itertools
import json
import os
import sys

import numpy as np
from faster_whisper import BatchedInferencePipeline, WhisperModel, decode_audio

RATE = 16_000
GREEDY = {"language": "en", "beam_size": 1, "temperature": 0, "word_timestamps": True}


def words(segments, offset=0.0):
    return [
        {
            "text": w.word.strip(),
            "start": w.start - offset,
            "end": w.end - offset,
            "confidence": w.probability,
        }
        for segment in segments
        for w in segment.words
    ]


def batched_clips(pipeline, clips):
    """The pipeline batches within one array, so the clips are laid end to end in it."""
    edges = [0, *itertools.accumulate(len(clip) / RATE for clip in clips)]
    spans = [{"start": start, "end": end} for start, end in itertools.pairwise(edges)]
    heard = [[] for _ in clips]
    for segment in pipeline.transcribe(np.concatenate(clips), clip_timestamps=spans, **GREEDY)[0]:
        clip = min(bisect.bisect(edges, (segment.start + segment.end) / 2), len(clips)) - 1
        heard[clip] += words([segment], edges[clip])
    return heard


if __name__ == "__main__":
    folder, kind, source, output, *trial = sys.argv[1:]
    most = float(trial[0]) if trial else 1e5
    model = WhisperModel(folder, "cpu", compute_type="int8", cpu_threads=os.cpu_count())
    pipeline = BatchedInferencePipeline(model) if kind == "batched" else model
    if source.endswith(".jsonl"):
        with open(source, encoding="utf-8") as file:
            records = [json.loads(line) for line in file]
        ends = itertools.accumulate(record["end"] for record in records)
        records = [record for record, end in zip(records, ends, strict=True) if end < most]
        clips = [decode_audio(record["audio"]) for record in records]
        if kind == "batched":
            heard = batched_clips(pipeline, clips)
        else:
            heard = [words(model.transcribe(clip, **GREEDY)[0]) for clip in clips]
    else:
        records = [{"id": "long", "audio": os.path.abspath(source), "language": "en"}]
        heard = [words(pipeline.transcribe(decode_audio(source)[: int(most * RATE)], **GREEDY)[0])]
    with open(output, "w", encoding="utf-8") as file:
        for record, found in zip(records, heard, strict=True):
            file.write(json.dumps(record | {"words": found}) + "\n")
