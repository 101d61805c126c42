#!/usr/bin/env bash
# The cross-model matrix of Whispers of 4 to 24 layers and both Parakeets, on open-vocabulary speech.
#
#   --data DIR          holds commonvoice13/ and librispeech-other/; see docs/evaluation.md
#   --share I/N         of commonvoice13's training clips, fit on every Nth. Default: 1/3
set -euo pipefail
# shellcheck source=recipes/matrix.sh
. "$(dirname "$0")/../matrix.sh"
extra_options+=" --share" share=1/3
sizes="tiny base small medium" beside=(nvidia/parakeet-{ctc-0.6b,tdt-0.6b-v3})
parse_options "$@"
[[ -d $data/commonvoice13 ]] || die "give the folder that holds commonvoice13 with --data"
out=${out:-exp/pretrained${quick:+-quick}}

prepare_data() {
  local corpus
  list_split train commonvoice "$data/commonvoice13" train --language en --shard "$share"
  for corpus in commonvoice13 librispeech-other; do
    list_split "$corpus" commonvoice "$data/$corpus" test --language en
  done
}

run_matrix pretrained pretrained small
