#!/usr/bin/env bash
# A trial of the autoencoder: one change at a time to a scorer of the first fold, which must be
# finished. It writes <out>/folds-N/trial.md.
#
#   --folds N           default: 4
#   --variants 'A B'    default: all of random, longer, both, deep and wide
#   --depth N           the scorer's layers. Default: 8
#   --width 'A B'       a wide scorer for each of these. Default: 512
#   --epochs N          of the autoencoders that train for longer. Default: 300
set -euo pipefail
here=$(dirname "$0")
# shellcheck source=recipes/an4/folds.sh
. "$here/folds.sh"
known="random longer both deep wide"
extra_options+=" --folds --variants --depth --width --epochs"
folds=4 variants=$known depth=8 width="" epochs=""
shared_help="
  --data, --out, --config, --depths, --bottleneck, --measures, --presets and --quick must be as
  they were for run.sh. It also takes --jobs, --device, and --stop-stage 2, which only trains"
parse_options "$@"
[[ ! $quick ]] || width=${width:-32} epochs=${epochs:-30}
width=${width:-512} epochs=${epochs:-300}
for number in $width "$epochs"; do
  [[ $number =~ $count ]] || die "--width and --epochs take numbers from 1"
done
for variant in $variants; do
  [[ " $known " == *" $variant "* ]] || die "--variants takes some of: $known"
done
configure_folds
[[ " $depths " == *" $depth "* ]] || die "--depth is one of the ladder's: $depths"
((last_stage <= 2)) || need_finished 1
enter "$pooled/fold-1"

# Sets variant $1's `title`, its `model`, and what it changes in `training` and in `fitting`.
describe() {
  local size=${1#wide-}
  folder=$pooled/trial/$1 model=$out/models/layers-$depth training=() fitting=()
  transcript=$out/transcripts/layers-$depth.jsonl
  case $1 in
    random) title="Autoencoder from random weights" fitting=(--random-start) ;;
    longer) title="Autoencoder on all states, $epochs times" fitting=(--epochs "$epochs") ;;
    both)
      title="Autoencoder from random weights on all states, $epochs times"
      fitting=(--random-start --epochs "$epochs")
      ;;
    deep) title="Decoder as deep as the encoder" training=(--set deepen_decoder=true) ;;
    wide-*)
      # ESPnet's decoder takes its width from the encoder. Feed-forward layers stay twice as wide.
      title="Decoder and encoder $size wide"
      training=(--set "encoder_conf.output_size=$size")
      training+=(--set={en,de}"coder_conf.linear_units=$((2 * size))")
      ;;
  esac
  ((${#training[@]} == 0)) || model=$folder/layers-$depth transcript=$folder/transcript.jsonl
}

# Trains variant $1's scorer if it has its own, fits its autoencoder, and scores the transcripts.
run_variant() {
  local name files=() place=(--cache "$out/cache" --device "$device")
  describe "$1"
  ((${#training[@]} == 0)) || train_model "$model" "${training[@]}"
  ((last_stage > 2)) || return 0
  ((${#training[@]} == 0)) ||
    step asrconf transcribe "$out/lists/tests.jsonl" --model "$model" "${place[@]}" -o "$transcript"
  step asrconf fit "$out/lists/train.jsonl" --scorer "$model" --bottleneck "$bottleneck" \
    "${fitting[@]}" "${place[@]}" -o "$folder/fitted"
  for name in "${rungs[@]##*/}"; do
    files+=("$out/transcripts/$name.jsonl" -o "$folder/scored/$name.jsonl")
  done
  step asrconf score "${files[@]}" --scorer "$model" --fitted "$folder/fitted" "${place[@]}"
}

chosen=()
for variant in $variants; do
  if [[ $variant == wide ]]; then
    for number in $width; do chosen+=("wide-$number"); done
  else
    chosen+=("$variant")
  fi
done
for_each run_variant "${chosen[@]}"
((last_stage > 2)) || exit 0

rows=(--row "The usual scorer and autoencoder" "$out/scored/layers-$depth"
  "$out/transcripts/layers-$depth.jsonl")
for variant in "${chosen[@]}"; do
  describe "$variant"
  rows+=(--row "$title" "$folder/scored" "$transcript")
done
python "$here/trial.py" "$out"/subsets/{clean,telephone}.jsonl --scorer "layers-$depth" \
  "${rows[@]}" ${quick:+--resamples 50} -o "$pooled/trial.md"
echo "$pooled/trial.md"
