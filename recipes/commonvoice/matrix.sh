#!/usr/bin/env bash
# The cross-model matrix on one language of Common Voice. run.sh comes here when given --ladder.
#
#   --data DIR          Common Voice as unpacked: it holds clips/, train.tsv and test.tsv
#   --language CODE     default: en
set -euo pipefail
# shellcheck source=recipes/matrix.sh
. "$(dirname "$0")/../matrix.sh"
extra_options+=" --language" language=en
parse_options "$@"
[[ -d $data ]] || die "give Common Voice's folder with --data"

prepare_data() {
  list_split train commonvoice "$data" train --language "$language"
  list_split test commonvoice "$data" test --language "$language"
}

run_matrix commonvoice pretrained full

if stage 7 autoencoders && [[ $ladder$quick$language == pretraineden ]]; then
  asrconf prepare commonvoice "$data" dev --language en -o "$out/lists/dev.jsonl"
  step python "$(dirname "$0")/autoencoders.py" "$out" "$out/fitted/whisper-base/measures.json" \
    -o "$out/autoencoders.md"
  write_results "$out/autoencoders.md"
fi
