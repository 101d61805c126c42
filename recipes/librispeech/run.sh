#!/usr/bin/env bash
# The cross-model matrix on LibriSpeech. wav2vec2-base-960h was trained on its train splits.
#
#   --data DIR          LibriSpeech as unpacked, with a folder a split. Default: download it
#   --train SPLIT       default: train-clean-100
#   --test 'A B'        default: test-clean test-other, or where --data has neither, every fifth
#                       training utterance, held out
set -euo pipefail
# shellcheck source=recipes/matrix.sh
. "$(dirname "$0")/../matrix.sh"
extra_options+=" --train --test" train="" test=""
parse_options "$@"

list() {
  local source=()
  [[ $data ]] || source=(--download "https://www.openslr.org/resources/12/$2.tar.gz")
  list_split "$1" librispeech "${data:-$out/download}" "${@:2}" --language en "${source[@]}"
}

prepare_data() {
  local split root=$data
  [[ ! -d $data/LibriSpeech ]] || root=$data/LibriSpeech
  for split in train-clean-{100,5}; do [[ $train || ! -d $root/$split ]] || train=$split; done
  list train "${train:=train-clean-100}"
  if [[ $data && ! $test && ! -d $root/test-clean ]]; then
    list held-out "$train" --shard 5/5
    grep -vxFf "$out/subsets/held-out.jsonl" "$out/lists/train.jsonl" >"$out/lists/rest.jsonl"
    mv "$out/lists/rest.jsonl" "$out/lists/train.jsonl"
  else
    for split in ${test:-test-clean test-other}; do list "$split" "$split"; done
  fi
}

run_matrix librispeech pretrained full
