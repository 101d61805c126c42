#!/usr/bin/env bash
# A trial of the autoencoder: one change at a time to a scorer of the first fold, which must be
# finished.
#
#   --folds N           default: 4
#   --depth N           the scorer's layers. Default: 8
#   --width N           of the wide scorer. Default: 256
#   --epochs N          of the autoencoders that train for longer. Default: 300
set -euo pipefail
here=$(dirname "$0")
# shellcheck source=recipes/an4/folds.sh
. "$here/folds.sh"
extra_options+=" --folds --depth --width --epochs" folds=4 depth=8 width="" epochs=""
shared_help="
  --data, --out, --config, --depths, --bottleneck and --quick must be as they were for run.sh"
parse_options "$@"
[[ ! $quick ]] || width=${width:-32} epochs=${epochs:-30}
width=${width:-256} epochs=${epochs:-300}
[[ $width =~ ^[1-9][0-9]*$ && $epochs =~ ^[1-9][0-9]*$ ]] || die "--width and --epochs take numbers"
configure_folds
need_finished 1
enter "$pooled/fold-1"
[[ " $depths " == *" $depth "* ]] || die "--depth is one of the ladder's: $depths"
trial=$pooled/trial usual=$out/models/layers-$depth
rows=(--row "The usual scorer and autoencoder" "$out/scored/layers-$depth"
  "$out/transcripts/layers-$depth.jsonl")

# Fits and scores the variant $1, with the title $2 and the model $3. The rest goes to `asrconf fit`.
try() {
  local folder=$trial/$1 own=$out/transcripts/layers-$depth.jsonl
  if [[ $3 != "$usual" ]]; then
    own=$folder/transcript.jsonl
    step asrconf transcribe "$out/lists/tests.jsonl" --model "$3" --cache "$out/cache" -o "$own"
  fi
  fit_model "$3" "$folder/fitted" "${@:4}"
  score_all "$folder/scored" --scorer "$3" --fitted "$folder/fitted"
  rows+=(--row "$2" "$folder/scored" "$own")
  # After each variant, since the later ones take long.
  python "$here/trial.py" "$out"/subsets/{clean,telephone}.jsonl "${rows[@]}" \
    ${quick:+--resamples 50} -o "$pooled/trial.md"
}

try random "Autoencoder from random weights" "$usual" --random-start
try longer "Autoencoder on all states, $epochs times" "$usual" --epochs "$epochs"
try both "Both of those, as the authors'" "$usual" --random-start --epochs "$epochs"

train_model "$trial/deep/layers-$depth" --set deepen_decoder=true
try deep "Decoder of $depth layers, as deep as the encoder" "$trial/deep/layers-$depth"

# ESPnet's decoder takes its width from the encoder. Feed-forward layers stay twice as wide.
train_model "$trial/wide/layers-$depth" --set "encoder_conf.output_size=$width" \
  --set "encoder_conf.linear_units=$((2 * width))" --set "decoder_conf.linear_units=$((2 * width))"
try wide "Decoder and encoder $width wide" "$trial/wide/layers-$depth"
echo "$pooled/trial.md"
