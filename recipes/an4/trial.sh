#!/usr/bin/env bash
# A trial of the autoencoder: one change at a time to a scorer of the first fold, which must be
# finished. It writes <out>/folds-N/trial.md.
#
#   --folds N           default: 4
#   --variants 'A B'    default: all of random, longer, both, deep and wide
#   --depth N           the scorer's layers. Default: 8
#   --width N           of the wide scorer. Default: 512
#   --epochs N          of the autoencoders that train for longer. Default: 300
set -euo pipefail
here=$(dirname "$0")
# shellcheck source=recipes/an4/folds.sh
. "$here/folds.sh"
known="random longer both deep wide"
extra_options+=" --folds --variants --depth --width --epochs"
folds=4 variants=$known depth=8 width="" epochs=""
shared_help="
  --data, --out, --config, --depths, --bottleneck and --quick must be as they were for run.sh"
parse_options "$@"
[[ ! $quick ]] || width=${width:-32} epochs=${epochs:-30}
width=${width:-512} epochs=${epochs:-300}
[[ $width =~ $count && $epochs =~ $count ]] || die "--width and --epochs take a number from 1"
for variant in $variants; do
  [[ " $known " == *" $variant "* ]] || die "--variants takes some of: $known"
done
configure_folds
[[ " $depths " == *" $depth "* ]] || die "--depth is one of the ladder's: $depths"
need_finished 1
enter "$pooled/fold-1"
usual=$out/models/layers-$depth
rows=(--row "The usual scorer and autoencoder" "$out/scored/layers-$depth"
  "$out/transcripts/layers-$depth.jsonl")

# Adds the row $1: the usual scorer with another autoencoder. The rest goes to `asrconf fit`.
vary_autoencoder() {
  fit_model "$usual" "$folder/fitted" "${@:2}"
  score_all "$folder/scored" --scorer "$usual" --fitted "$folder/fitted"
  rows+=(--row "$1" "$folder/scored" "$out/transcripts/layers-$depth.jsonl")
}

# Adds the row $1: another scorer with the usual autoencoder. The rest goes to `asrconf train`.
vary_scorer() {
  local model=$folder/layers-$depth
  train_model "$model" "${@:2}"
  step asrconf transcribe "$out/lists/tests.jsonl" --model "$model" --cache "$out/cache" \
    -o "$folder/transcript.jsonl"
  fit_model "$model" "$folder/fitted"
  score_all "$folder/scored" --scorer "$model" --fitted "$folder/fitted"
  rows+=(--row "$1" "$folder/scored" "$folder/transcript.jsonl")
}

for variant in $variants; do
  folder=$pooled/trial/$variant
  case $variant in
    random) vary_autoencoder "Autoencoder from random weights" --random-start ;;
    longer) vary_autoencoder "Autoencoder on all states, $epochs times" --epochs "$epochs" ;;
    both)
      vary_autoencoder "Autoencoder from random weights on all states, $epochs times" \
        --random-start --epochs "$epochs"
      ;;
    deep) vary_scorer "Decoder as deep as the encoder" --set deepen_decoder=true ;;
    wide)
      # ESPnet's decoder takes its width from the encoder. Feed-forward layers stay twice as wide.
      vary_scorer "Decoder and encoder $width wide" --set "encoder_conf.output_size=$width" \
        --set "encoder_conf.linear_units=$((2 * width))" \
        --set "decoder_conf.linear_units=$((2 * width))"
      ;;
  esac
done
python "$here/trial.py" "$out"/subsets/{clean,telephone}.jsonl --scorer "layers-$depth" \
  "${rows[@]}" ${quick:+--resamples 50} -o "$pooled/trial.md"
echo "$pooled/trial.md"
