# shellcheck shell=bash
# The stages that make the cross-model matrix, for any corpus.
#
# A recipe defines `prepare_data`, which lists each test subset with `list_split`, and `train` if it
# has one, and calls `run_matrix`.

# shellcheck source=recipes/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"
conf=$(dirname "${BASH_SOURCE[0]}")/conf
extra_options="--ladder --depths --sizes --config --models --import --presets --bottleneck"
extra_options+=" --processes"
ladder="" depths="4 8 12 24" config="" models="" import="" presets="" bottleneck=0.5 processes=1
# The pretrained ladder's Whispers, and the models that stand beside them.
sizes="tiny base small" beside=(facebook/wav2vec2-base-960h)
failed=() needs_every_model=""
shared_help="
  --out DIR           default: exp/<recipe>-<ladder>
  --ladder NAME       scratch: train 4, 8, 12 and 24 layers; pretrained: Whisper and wav2vec2
  --depths '4 8'      other layers for the scratch ladder, from shallow to deep
  --sizes 'tiny base' other Whispers for the pretrained ladder, from shallow to deep
  --config YAML       for training; see recipes/conf
  --processes N       train with torchrun, on N processes or GPUs
  --models 'A B'      more scorers, or with --ladder none the only ones: names or folders
  --import DIR        other engines' transcripts: each NAME.jsonl lists the test audio
  --presets 'A B'     the presets that get a row, such as 'default best', or none
  --bottleneck 0.5    the autoencoders' width, as a share of the states'
  --stage N           start at: 1 prepare, 2 train, 3 transcribe, 4 fit, 5 score, 6 matrix,
                      and in some recipes 7, further tables
  --stop-stage N      stop after it
  --quick             a few clips and tiny models, to check that every stage runs"

# Lists a split as $1: `train`, or a test subset's name. The rest goes to `asrconf prepare`.
list_split() {
  local name=$1 folder=subsets limit=6
  [[ $name != train ]] || folder=lists limit=16
  asrconf prepare "${@:2}" ${quick:+--limit "$limit"} -o "$out/$folder/$name.jsonl"
}

# Sets `rungs`, from shallow to deep, `scorers`, and their `transcripts`.
choose_models() {
  local depth size model more
  rungs=() transcripts=()
  case $ladder in
    scratch) for depth in $depths; do rungs+=("$out/models/layers-$depth"); done ;;
    pretrained) for size in $sizes; do rungs+=("openai/whisper-$size"); done ;;
    none) ;;
    *) die "--ladder is scratch, pretrained or none" ;;
  esac
  [[ $ladder$quick != pretrained1 ]] || rungs=("${rungs[@]:0:2}")
  read -ra more <<<"$models"
  scorers=("${rungs[@]}" "${more[@]%/}")
  [[ $ladder != pretrained ]] || scorers+=("${beside[@]}")
  ((${#scorers[@]})) || die "--ladder none needs --models"
  for model in "${scorers[@]}"; do transcripts+=("$out/transcripts/${model##*/}.jsonl"); done
  [[ ! $import ]] || transcripts+=("$import"/*.jsonl)
}

# Trains the model whose folder $1 ends in its depth. The rest goes to `asrconf train`.
train_model() {
  local launch=(asrconf)
  ((processes == 1)) || launch=(torchrun --standalone --nproc-per-node "$processes" -m asrconf)
  step "${launch[@]}" train "$out/lists/train.jsonl" --config "$config" \
    --depth "${1##*-}" "${@:2}" --restart -o "$1"
}

# Fits the measures of model $1 into folder $2. The rest goes to `asrconf fit`.
fit_model() {
  step asrconf fit "$out/lists/train.jsonl" --scorer "$1" --bottleneck "$bottleneck" "${@:3}" \
    --cache "$out/cache" -o "$2"
}

# Scores all `transcripts` into folder $1. The rest goes to `asrconf score`.
score_all() {
  local file arguments=()
  for file in "${transcripts[@]}"; do arguments+=("$file" -o "$1/${file##*/}"); done
  # One call a scorer, so that it encodes each utterance once for all generators.
  step asrconf score "${arguments[@]}" "${@:2}" --cache "$out/cache"
}

# Fills in the options' defaults. $1 is the recipe's name, $2 its usual ladder and $3 its config.
configure() {
  ladder=${ladder:-$2}
  out=${out:-exp/$1-$ladder${quick:+-quick}}
  [[ $config || ! $quick ]] || config=$conf/quick.yaml
  config=${config:-$conf/$3.yaml}
  [[ $presets != none ]] || presets=""
  [[ $depths =~ ^[0-9]+(\ [0-9]+)*$ ]] || die "--depths takes numbers, such as '4 8'"
  choose_models
}

# Takes $2 out of the array that is named $1.
remove() {
  local -n array=$1
  local each kept=()
  for each in "${array[@]}"; do [[ $each == "$2" ]] || kept+=("$each"); done
  array=("${kept[@]}")
}

# Goes on without model $1, which failed to $2.
leave_out() {
  [[ ! $needs_every_model ]] || exit 1
  echo "$1 failed to $2, and is left out" >&2
  failed+=("$1")
  remove scorers "$1"
  remove rungs "$1"
  [[ $2 != transcribe ]] || remove transcripts "$out/transcripts/${1##*/}.jsonl"
  ((${#scorers[@]})) || die "every model failed"
}

# Stages 3 to 5, on the test speech that $out/lists/tests.jsonl lists.
run_models() {
  local model fitted=()
  if stage 3 transcribe; then
    for model in "${scorers[@]}"; do
      step asrconf transcribe "$out/lists/tests.jsonl" --model "$model" --cache "$out/cache" \
        -o "$out/transcripts/${model##*/}.jsonl" || leave_out "$model" transcribe
    done
  fi
  if [[ -f $out/lists/train.jsonl ]] && stage 4 fit; then
    for model in "${scorers[@]}"; do
      fit_model "$model" "$out/fitted/${model##*/}" || leave_out "$model" fit
    done
  fi
  if stage 5 score; then
    for model in "${scorers[@]}"; do
      [[ ! -f $out/lists/train.jsonl ]] || fitted=(--fitted "$out/fitted/${model##*/}")
      score_all "$out/scored/${model##*/}" --scorer "$model" "${fitted[@]}" ||
        leave_out "$model" score
    done
  fi
}

# Stage 6: the presets' rows and the tables. Arguments go to `asrconf matrix`.
make_matrix() {
  local model file preset arguments=()
  for model in "${scorers[@]}"; do
    for file in "${transcripts[@]}"; do arguments+=("$out/scored/${model##*/}/${file##*/}"); done
  done
  for file in "$out"/subsets/*.jsonl; do arguments+=(--reference "$file"); done
  for preset in $presets; do
    score_all "$out/presets/$preset" --preset "$preset" ||
      die "the preset $preset failed; --presets none makes the tables without the presets"
    arguments+=(--preset "$preset" "$out/presets/$preset")
  done
  timed "$out/matrix" - asrconf matrix "${arguments[@]}" "$@" \
    --ladder "$(IFS=, && echo "${rungs[*]##*/}")" ${quick:+--resamples 50} -o "$out"
}

# Prints what the tables lack.
omissions() {
  [[ -f $out/lists/train.jsonl ]] ||
    printf '\nThere is no training split, so the learned measures are left out.\n'
  ((${#failed[@]} == 0)) || printf '\nThese failed, and are left out: %s.\n' "${failed[*]##*/}"
}

# Writes RESULTS.md, with any further tables from the files given.
# shellcheck disable=SC2120  # recipes give those
write_results() {
  local page=$out/RESULTS.md
  { cat "$out/matrix.md" "$@"; omissions; python "$conf/../costs.py" "$out"; } >"$page.new"
  mv "$page.new" "$page"
}

# All stages. It takes what `configure` takes, and exits with status 3 if a model was left out.
run_matrix() {
  local model
  configure "$@"
  timing=1
  if stage 1 prepare; then
    [[ ! $data -ef $out/subsets ]] || die "$data: subsets are listed there; choose another --out"
    rm -f "$out"/subsets/*.jsonl  # an earlier run's
    mkdir -p "$out/lists"
    prepare_data
    cat "$out"/subsets/*.jsonl >"$out/lists/tests.jsonl"
  fi
  if [[ $ladder == scratch ]] && stage 2 train; then
    [[ -f $out/lists/train.jsonl ]] || die "--ladder scratch needs a training split"
    for model in "${rungs[@]}"; do train_model "$model"; done
  fi
  run_models
  if stage 6 matrix; then
    make_matrix --resample utterances
    omissions >&2
    write_results
  fi
  ((${#failed[@]} == 0)) || exit 3
}
