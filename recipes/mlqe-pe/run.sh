#!/usr/bin/env bash
# Confidence in translations: the paper's Tables 1 and 2, a table for target words, and the
# calibrator for asrconf flag-translation. It needs the `research` and `aligning` extras.
#
#   --data DIR          holds MLQE-PE's en-de-train, -dev and -test archives, or their folders
#   --tatoeba FILE      manythings.org's deu.txt: also fit and align on its 20,000 longest pairs
#   --model NAME        a T5 or Marian model. Default: google-t5/t5-small
#   --test SPLIT        default: test
#   --out DIR           default: exp/mlqe-pe
#   --stage N           start at: 1 prepare, 2 calibrate, 3 fit, 4 align, 5 score, 6 matrix
#   --stop-stage N      stop after it
#   --quick             a few sentences, to check that every stage runs
set -euo pipefail
here=$(dirname "$0")
# shellcheck source=recipes/common.sh
. "$here/../common.sh"
extra_options="--tatoeba --model --test" tatoeba="" model=google-t5/t5-small test=test
parse_options "$@"
[[ -d $data ]] || die "give MLQE-PE's folder with --data"
out=${out:-exp/mlqe-pe${quick:+-quick}}
aligners=(--aligner 512 --aligner 2048 --aligner 8192) further=20000
[[ ! $quick ]] || aligners=(--aligner 64 --aligner 256) further=20

if stage 1 prepare; then
  list() { asrconf prepare mlqe-pe "$data" "$1" "${@:3}" -o "$out/lists/$2.jsonl"; }
  list train train ${quick:+--limit 60}
  list train-mt train-mt --shard 1/2 ${quick:+--limit 30}
  list "$test" "$test" ${quick:+--limit 12}
  list "$test-mt" mt ${quick:+--limit 12}
  cp "$out"/lists/{train,fitting}.jsonl
  if [[ $tatoeba ]]; then
    asrconf prepare tatoeba "$(dirname "$tatoeba")" "${tatoeba##*/}" --language de \
      --limit "$further" -o "$out/lists/tatoeba.jsonl"
    cat "$out/lists/tatoeba.jsonl" >>"$out/lists/fitting.jsonl"
  fi
fi
if stage 2 calibrate; then
  step asrconf score "$out/lists/train-mt.jsonl" --scorer "$model" --cache "$out/cache" \
    -o "$out/scored/train.jsonl"
  step asrconf calibrate "$out/scored/train.jsonl" "$out/lists/train.jsonl" \
    --note "Half of MLQE-PE's training translations" -o "$out/translation.json"
fi
if stage 3 fit; then
  step asrconf fit "$out/lists/fitting.jsonl" --scorer "$model" --cache "$out/cache" \
    --bottleneck 0.5 --bottleneck 0.25 --bottleneck 0.75 "${aligners[@]}" -o "$out/fitted"
fi
if stage 4 align; then
  step python "$here/align.py" "$out"/lists/{mt,fitting}.jsonl \
    -o "$out/eflomal-forward.txt" -o "$out/eflomal-reverse.txt"
fi
if stage 5 score; then
  step asrconf score "$out/lists/mt.jsonl" --scorer "$model" --fitted "$out/fitted" \
    --alignment "$out/eflomal-forward.txt" --alignment "$out/eflomal-reverse.txt" \
    --cache "$out/cache" -o "$out/scored/MLQE-PE.jsonl"
  # The model's own translations give the pseudo-labels.
  step asrconf transcribe "$out/lists/mt.jsonl" --model "$model" --cache "$out/cache" \
    -o "$out/own.jsonl"
fi
if stage 6 matrix; then
  asrconf matrix "$out/scored/MLQE-PE.jsonl" --reference "$out/lists/$test.jsonl" \
    --calibrator "$out/translation.json" --pseudo "$out/own.jsonl" ${quick:+--resamples 50} -o "$out"
  python "$here/report.py" "$out" "$test"
fi
