#!/usr/bin/env bash
# The cross-model matrix on your own corpus.
#
#   --data DIR          holds the test subsets, each a Kaldi folder, or a .jsonl or .tsv listing. With
#                       `train` beside them, the learned measures are fitted on that
#   --test 'A B'        default: test
#   --language CODE     default: detect it
set -euo pipefail
# shellcheck source=recipes/matrix.sh
. "$(dirname "$0")/../matrix.sh"
extra_options+=" --test --language" test=test language=""
parse_options "$@"
[[ -d $data ]] || die "give your corpus's folder with --data"

prepare_data() {
  local split splits=$test
  if [[ -e $data/train || -e $data/train.jsonl || -e $data/train.tsv ]]; then
    splits+=" train"
  fi
  for split in $splits; do
    list_split "$split" custom "$data" "$split" ${language:+--language "$language"}
  done
}

run_matrix custom pretrained small
