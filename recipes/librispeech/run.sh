#!/usr/bin/env bash
# The cross-model matrix on LibriSpeech.
#
#   --data DIR          LibriSpeech as unpacked, with a folder a split. Default: download it
#   --train SPLIT       default: train-clean-100
#   --test 'A B'        default: test-clean test-other, or where --data has neither, every fifth
#                       training utterance, held out. Then wav2vec2 is left out, since it was
#                       trained on them
set -euo pipefail
# shellcheck source=recipes/matrix.sh
. "$(dirname "$0")/../matrix.sh"
extra_options+=" --train --test" train="" test=""
parse_options "$@"
root=$data holding_out=""
[[ ! -d $data/LibriSpeech ]] || root=$data/LibriSpeech
[[ ! $data || $test || -d $root/test-clean ]] || holding_out=1 beside=()

list() {
  local source=()
  [[ $data ]] || source=(--download "https://www.openslr.org/resources/12/$2.tar.gz")
  list_split "$1" librispeech "${data:-$out/download}" "${@:2}" --language en "${source[@]}"
}

prepare_data() {
  local listed split
  for split in train-clean-{100,5}; do [[ $train || ! -d $root/$split ]] || train=$split; done
  list train "${train:=train-clean-100}"
  if [[ $holding_out ]]; then
    list held-out "$train" --shard 5/5
    listed=$out/prepared
    grep -vxFf "$listed/tests/held-out.jsonl" "$listed/train.jsonl" >"$listed/rest.jsonl"
    mv "$listed/rest.jsonl" "$listed/train.jsonl"
  else
    for split in ${test:-test-clean test-other}; do list "$split" "$split"; done
  fi
}

run_matrix librispeech pretrained full
