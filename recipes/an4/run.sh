#!/usr/bin/env bash
# The cross-model matrix on CMU's AN4, with 15 of its training speakers held out as a second subset.
#
#   --data DIR          AN4 as unpacked, with etc/ and wav/. Default: download it
#   --folds N           train N ladders that test every speaker between them, also through a
#                       synthetic telephone line, and pool them in <out>/folds-N. Without --quick
#                       the presets `default` and `best` then get rows, and --jobs is by default one
#                       for each fold, as far as the cores allow
#   --fold K            run only this fold, up to stage 5
#   --snr DB            the line's signal-to-noise ratio. Default: the first fold finds it
set -euo pipefail
here=$(dirname "$0")
# shellcheck source=recipes/an4/folds.sh
. "$here/folds.sh"
extra_options+=" --folds --fold --snr"
parse_options "$@"

prepare_data() {
  choose_corpus
  list_split train "${corpus[@]}" train
  list_split held-out "${corpus[@]}" dev
  list_split test "${corpus[@]}" test
}

if [[ $folds$fold$snr ]]; then
  configure_folds
  if [[ $fold ]]; then run_fold; else run_folds "$@"; fi
  exit
fi

run_matrix an4 scratch small

if stage 7 decoders && [[ $ladder == scratch ]]; then
  for_each decode_by_attention "${rungs[@]}"
  python "$here/decoders.py" "$out" "${rungs[@]##*/}" >"$out/decoders.md"
  write_results "$out/decoders.md"
fi
