#!/usr/bin/env bash
# Measures retime on spoiled subtitles, and cut on long recordings with spoiled transcripts.
#
#   --data DIR          holds ami, commonvoice13, interviews and librispeech
#   --out DIR           default: exp/times
#   --split NAME        dev, on which the settings were chosen, or test; default: test
#   --sample N          the clips of each set that whisper-small transcribes; default: 40
#   --cache DIR         for encoder states; default: cache in the output folder
#   --stage N           start at: 1 retime, 2 ffsubsync, 3 cut, 4 check, 5 costs, 6 report
#   --stop-stage N      stop after it
#
# It needs the torch and dev extras, FFmpeg, and: pip install ffsubsync lhotse torchcodec
set -euo pipefail
here=$(dirname "$0")
# shellcheck source=recipes/common.sh
. "$here/../common.sh"
split=test sample=40 cache=""
extra_options="--split --sample --cache" parse_options "$@"
[[ -d $data/ami ]] || die "give the folder that holds ami with --data"
out=${out:-exp/times}
cache=${cache:-$out/cache}
subtitled=("clips-$split")
[[ $split != test ]] || subtitled+=(ami)
kinds=(true shifted stretched split single everything condensed)

if stage 1 retime; then
  for set in "${subtitled[@]}"; do
    step python "$here/subtitles.py" "$data" "$set" -o "$out/$set/true.srt"
    for kind in "${kinds[@]}"; do
      name=$out/$set/$kind
      step asrconf flag "$out/$set/audio.wav" "$name.srt" --cache "$cache" -o "$name.jsonl" >/dev/null
      step asrconf retime "$name.jsonl" -o "$name.asrconf.srt"
    done
  done
fi
if stage 2 ffsubsync; then
  for set in "${subtitled[@]}"; do
    for kind in "${kinds[@]}"; do
      name=$out/$set/$kind
      step ffsubsync "$out/$set/audio.wav" -i "$name.srt" -o "$name.ffsubsync.srt" 2>"$name.log"
    done
  done
fi
if stage 3 cut; then
  for set in {chapters,interviews}-"$split"; do
    name=$out/$set
    step python "$here/recordings.py" "$data" "$set" -o "$name/truth.json"
    step asrconf flag "$name/given" --cache "$cache" -o "$name/flagged.jsonl" >/dev/null
    step asrconf cut "$name/flagged.jsonl" -o "$name/clips" --to lhotse \
      --summary "$name/cut.json" --rejects "$name/rejects.csv"
  done
fi
if stage 4 check; then
  for set in {chapters,interviews}-"$split"; do
    name=$out/$set
    step python "$here/load.py" "$name/clips/metadata.jsonl" -o "$name/loaded.json"
    step python "$here/sample.py" "$name/clips/metadata.jsonl" "$sample" -o "$name/sample.jsonl"
    step asrconf transcribe "$name/sample.jsonl" --model openai/whisper-small \
      --cache "$cache" -o "$name/whisper-small.jsonl"
  done
fi
if stage 5 costs; then
  OMP_NUM_THREADS=1 python "$here/costs.py" "$out/chapters-$split/given" -o "$out/costs.json"
fi
if stage 6 report; then python "$here/report.py" "$out" "$split" | tee "$out/RESULTS.md"; fi
