#!/usr/bin/env bash
# The cross-model matrix on speechocean762. Its text is the prompt, so a misreading is an error.
#
#   --data DIR          the corpus as unpacked, with train/ and test/. Default: download it
set -euo pipefail
# shellcheck source=recipes/matrix.sh
. "$(dirname "$0")/../matrix.sh"
parse_options "$@"

url=https://www.openslr.org/resources/101/speechocean762.tar.gz

prepare_data() {
  local split common=(--language en)
  [[ $data ]] || common+=(--download "$url")
  for split in train test; do
    list_split "$split" speechocean762 "${data:-$out/download}" "$split" "${common[@]}"
  done
}

run_matrix speechocean762 pretrained small
