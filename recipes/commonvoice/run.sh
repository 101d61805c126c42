#!/usr/bin/env bash
# Fits the calibrator for whisper-base as a scorer, and measures it on English Common Voice.
#
#   --data DIR          Common Voice as unpacked: it holds clips/ and train, dev and test.tsv
#   --speechocean DIR   speechocean762, also to fit and test on (default: beside Common Voice)
#   --out DIR           default: exp/commonvoice
#   --stage N           start at: 1 prepare, 2 transcribe, 3 score, 4 calibrate, 5 report
#   --stop-stage N      stop after it
#   --quick             a few clips and no whisper-small, to check that every stage runs
#   --ladder NAME       make the cross-model matrix instead; add --help for its options
set -euo pipefail
here=$(dirname "$0")
[[ " $* " != *" --ladder "* ]] || exec "$here/matrix.sh" "$@"
# shellcheck source=recipes/common.sh
. "$here/../common.sh"
extra_options=--speechocean speechocean=""
parse_options "$@"
[[ -d $data ]] || die "give Common Voice's folder with --data"
out=${out:-exp/commonvoice${quick:+-quick}}
for folder in "$data"/{..,../..}/speechocean762; do
  [[ $speechocean || ! -d $folder ]] || speechocean=$folder
done
[[ $speechocean ]] || echo "No --speechocean: using Common Voice alone" >&2

model() {
  case $1 in
    whisper-*) echo "openai/$1" ;;
    wav2vec2) echo facebook/wav2vec2-base-960h ;;
  esac
}

# A set is a split, a shard, a most number of clips, and its generators.
sets=(
  "train 1/2 1000 whisper-tiny whisper-base whisper-small wav2vec2 planted"
  "dev 1/1 400 whisper-base whisper-small wav2vec2"
  "test 1/1 2000 whisper-base whisper-small wav2vec2"
)
if [[ $quick ]]; then
  sets=("train 1/1 12 whisper-tiny wav2vec2 planted" "test 1/1 8 whisper-tiny")
fi

# Calls $1 with each set's folder and fields, for each corpus.
for_each_set() {
  local corpus line fields
  for corpus in commonvoice ${speechocean:+speechocean762}; do
    for line in "${sets[@]}"; do
      read -ra fields <<<"$line"
      # speechocean762 is published with no dev split.
      [[ $corpus-${fields[0]} == speechocean762-dev ]] ||
        "$1" "$corpus" "$out/$corpus-${fields[0]}" "${fields[@]}"
    done
  done
}

prepare() {
  local corpus=$1 folder=$2 split=$3 shard=$4 limit=$5 root=$data
  [[ $corpus == commonvoice ]] || root=$speechocean
  asrconf prepare "$corpus" "$root" "$split" --shard "$shard" --limit "$limit" --language en \
    -o "$folder/reference.jsonl"
}

transcribe() {
  local folder=$2 generator window
  for generator in "${@:6}"; do
    if [[ $generator == planted ]]; then
      step python "$here/plant.py" "$folder/reference.jsonl" -o "$folder/planted.jsonl"
      continue
    fi
    # The headline is measured on what users' Whisper programs write, in 30 s windows.
    window=()
    [[ ${folder##*/}/$generator != commonvoice-test/whisper-base ]] ||
      window=(--full-window --float32)
    step asrconf transcribe "$folder/reference.jsonl" --model "$(model "$generator")" \
      "${window[@]}" --cache "$out/cache" -o "$folder/$generator.jsonl"
  done
}

score() {
  local folder=$2 generator arguments=()
  for generator in reference "${@:6}"; do
    arguments+=("$folder/$generator.jsonl" -o "$folder/$generator.scored.jsonl")
  done
  step asrconf score "${arguments[@]}" --cache "$out/cache" --scorer "$(model whisper-base)"
}

fitting=()
list_fitting() {
  local generator
  [[ $3 == train ]] || return 0
  for generator in reference "${@:6}"; do
    [[ $1-$generator == speechocean762-planted ]] || fitting+=("$2/$generator.scored.jsonl")
    # These two are most like what users bring, so they count twice.
    [[ ! $generator =~ ^whisper-(base|small)$ ]] || fitting+=("$2/$generator.scored.jsonl")
  done
}

if stage 1 prepare; then for_each_set prepare; fi
if stage 2 transcribe; then for_each_set transcribe; fi
if stage 3 score; then for_each_set score; fi
if stage 4 calibrate; then
  for_each_set list_fitting
  cat "$out"/*-train/reference.jsonl >"$out/fit-reference.jsonl"
  step asrconf calibrate "${fitting[@]}" "$out/fit-reference.jsonl" -o "$out/whisper-base.json" \
    --note "Training clips of Common Voice${speechocean:+ and speechocean762}"
fi
if stage 5 report; then python "$here/report.py" "$out"; fi
