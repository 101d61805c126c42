#!/usr/bin/env bash
# The cross-model matrix on CMU's AN4, with 15 of its training speakers held out as a second subset.
#
#   --data DIR          AN4 as unpacked, with etc/ and wav/. Default: download it
set -euo pipefail
# shellcheck source=recipes/matrix.sh
. "$(dirname "$0")/../matrix.sh"
parse_options "$@"

# ESPnet's copy of CMU's archive.
url=https://huggingface.co/datasets/espnet/an4/resolve/main/an4_sphere.tar.gz

prepare_data() {
  local common=(--language en)
  [[ $data ]] || common+=(--download "$url")
  list_split train an4 "${data:-$out/download}" train "${common[@]}"
  list_split held-out an4 "${data:-$out/download}" dev "${common[@]}"
  list_split test an4 "${data:-$out/download}" test "${common[@]}"
}

run_matrix an4 scratch small

# A decoder that does not listen would make the matrix meaningless, so test each one alone.
if stage 7 decoders && [[ $ladder == scratch ]]; then
  for model in "$out"/models/layers-*/; do
    model=${model%/}
    step asrconf transcribe "$out/lists/tests.jsonl" --model "$model" --ctc-weight 0 \
      -o "$out/attention/${model##*/}.jsonl"
  done
  python "$(dirname "$0")/decoders.py" "$out" | cat "$out/matrix.md" - >"$out/RESULTS.md"
fi
