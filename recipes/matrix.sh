# shellcheck shell=bash
# The stages that make the cross-model matrix, for any corpus.
#
# A recipe defines `prepare_data`, which lists `train` and each test subset with `list_split`,
# and calls `run_matrix`.

# shellcheck source=recipes/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"
conf=$(dirname "${BASH_SOURCE[0]}")/conf
extra_options="--ladder --config --models --import --bottleneck --processes"
ladder="" config="" models="" import="" bottleneck=0.5 processes=1
shared_help="
  --out DIR           default: exp/<recipe>-<ladder>
  --ladder NAME       scratch: train 4, 8, 12 and 24 layers; pretrained: Whisper and wav2vec2
  --config YAML       for training; see recipes/conf
  --processes N       train with torchrun, on N processes or GPUs
  --models 'A B'      more scorers, or with --ladder none the only ones: names or folders
  --import DIR        other engines' transcripts: each NAME.jsonl lists the test audio
  --bottleneck 0.5    the autoencoders' width, as a share of the states'
  --stage N           start at: 1 prepare, 2 train, 3 transcribe, 4 fit, 5 score, 6 matrix,
                      and in some recipes 7, further tables
  --stop-stage N      stop after it
  --quick             a few clips and tiny models, to check that every stage runs"

# Lists a split as $1: `train`, or a test subset's name. The rest goes to `asrconf prepare`.
list_split() {
  local name=$1 folder=subsets limit=6
  [[ $name != train ]] || folder=lists limit=16
  [[ $name != train ]] || rm -rf "$out/subsets"
  asrconf prepare "${@:2}" ${quick:+--limit "$limit"} -o "$out/$folder/$name.jsonl"
}

# Sets `rungs`, from shallow to deep, and `scorers`.
choose_models() {
  local more
  case $ladder in
    scratch) rungs=("$out"/models/layers-{4,8,12,24}) ;;
    pretrained) rungs=(openai/whisper-{tiny,base,small}) ;;
    none) rungs=() ;;
    *) die "--ladder is scratch, pretrained or none" ;;
  esac
  [[ $ladder$quick != pretrained1 ]] || rungs=(openai/whisper-{tiny,base})
  read -ra more <<<"$models"
  scorers=("${rungs[@]}" "${more[@]%/}")
  [[ $ladder != pretrained ]] || scorers+=(facebook/wav2vec2-base-960h)
  ((${#scorers[@]})) || die "--ladder none needs --models"
}

train_ladder() {
  local model launch=(asrconf)
  ((processes == 1)) || launch=(torchrun --standalone --nproc-per-node "$processes" -m asrconf)
  for model in "${rungs[@]}"; do
    step "${launch[@]}" train "$out/lists/train.jsonl" --config "$config" \
      --depth "${model##*-}" --restart -o "$model"
  done
}

score_all() {
  local model=$1 file arguments=()
  for file in "${transcripts[@]}"; do
    arguments+=("$file" -o "$out/scored/${model##*/}/${file##*/}")
  done
  # One call a scorer, so that it encodes each utterance once for all generators.
  step asrconf score "${arguments[@]}" --scorer "$model" --fitted "$out/fitted/${model##*/}" \
    --cache "$out/cache"
}

# $1 is the recipe's name, $2 its usual ladder and $3 its usual config.
run_matrix() {
  local model file rungs scorers transcripts=() arguments=()
  ladder=${ladder:-$2}
  out=${out:-exp/$1-$ladder${quick:+-quick}}
  [[ $config || ! $quick ]] || config=$conf/quick.yaml
  config=${config:-$conf/$3.yaml}
  choose_models
  for model in "${scorers[@]}"; do transcripts+=("$out/transcripts/${model##*/}.jsonl"); done
  [[ ! $import ]] || transcripts+=("$import"/*.jsonl)

  if stage 1 prepare; then
    prepare_data
    cat "$out"/subsets/*.jsonl >"$out/lists/tests.jsonl"
  fi
  if stage 2 train && [[ $ladder == scratch ]]; then train_ladder; fi
  if stage 3 transcribe; then
    for model in "${scorers[@]}"; do
      step asrconf transcribe "$out/lists/tests.jsonl" --model "$model" --cache "$out/cache" \
        -o "$out/transcripts/${model##*/}.jsonl"
    done
  fi
  if stage 4 fit; then
    for model in "${scorers[@]}"; do
      step asrconf fit "$out/lists/train.jsonl" --scorer "$model" --bottleneck "$bottleneck" \
        --cache "$out/cache" -o "$out/fitted/${model##*/}"
    done
  fi
  if stage 5 score; then
    for model in "${scorers[@]}"; do score_all "$model"; done
  fi
  if stage 6 matrix; then
    for model in "${scorers[@]}"; do
      for file in "${transcripts[@]}"; do arguments+=("$out/scored/${model##*/}/${file##*/}"); done
    done
    for file in "$out"/subsets/*.jsonl; do arguments+=(--reference "$file"); done
    asrconf matrix "${arguments[@]}" --ladder "$(IFS=, && echo "${rungs[*]##*/}")" \
      ${quick:+--resamples 50} -o "$out"
    cp "$out/matrix.md" "$out/RESULTS.md"
  fi
}
