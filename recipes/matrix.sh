# shellcheck shell=bash
# The cross-model matrix for any corpus: prepare the data, train the ladder, and cross-score.
#
# A recipe defines `prepare_data`, which lists each test subset with `list_split`, and `train` if it
# has one, and calls `run_matrix`.

# shellcheck source=recipes/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"
recipes=$(dirname "${BASH_SOURCE[0]}")
extra_options="--ladder --depths --sizes --config --models --import --presets --bottleneck"
extra_options+=" --measures --processes --jobs --device"
ladder="" depths="4 8 12 24" config="" models="" import="" presets="" bottleneck=0.5 measures=""
processes=1 jobs="" device=auto
# The pretrained ladder's Whispers, and the models that stand beside them.
sizes="tiny base small" beside=(facebook/wav2vec2-base-960h)
count='^[1-9][0-9]{0,8}$'
cores=$(env -u OMP_NUM_THREADS nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)
shared_help="
  --out DIR           default: exp/<recipe>-<ladder>
  --ladder NAME       scratch: train 4, 8, 12 and 24 layers; pretrained: Whisper and wav2vec2
  --depths '4 8'      other layers for the scratch ladder, from shallow to deep
  --sizes 'tiny base' other Whispers for the pretrained ladder, from shallow to deep
  --config YAML       for training; see recipes/conf
  --processes N       train each model with torchrun, on N processes or GPUs
  --jobs N            work on N models side by side
  --device NAME       cpu or cuda. Default: a GPU if one works
  --models 'A B'      more scorers, or with --ladder none the only ones: names or folders
  --import DIR        other engines' transcripts: each NAME.jsonl lists the test audio
  --presets 'A B'     the presets that get a row, such as 'default best', or none
  --measures 'A B'    your own measures, each as module:function
  --bottleneck 0.5    the autoencoders' width, as a share of the states'
  --stage N           start at: 1 prepare, 2 train, 3 transcribe, 4 fit, 5 score, 6 matrix,
                      and in some recipes 7, further tables. Stages 3 to 6 are one call of
                      asrconf cross-score, which redoes whichever of them is out of date
  --stop-stage N      stop after it
  --quick             a few clips and tiny models, to check that every stage runs"

# Lists a split as $1: `train`, or a test subset's name. The rest goes to `asrconf prepare`.
list_split() {
  local listing=$out/prepared/tests/$1.jsonl limit=6
  [[ $1 != train ]] || listing=$out/prepared/train.jsonl limit=16
  asrconf prepare "${@:2}" ${quick:+--limit "$limit"} -o "$listing"
}

# Sets `rungs`, from shallow to deep, and `scorers`.
choose_models() {
  local depth size more
  rungs=()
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
}

# Fills in the options' defaults. $1 is the recipe's name, $2 its usual ladder and $3 its config.
configure() {
  ladder=${ladder:-$2}
  out=${out:-exp/$1-$ladder${quick:+-quick}}
  [[ $config || ! $quick ]] || config=$recipes/conf/quick.yaml
  config=${config:-$recipes/conf/$3.yaml}
  [[ $presets != none ]] || presets=""
  [[ $depths =~ ^[0-9]+(\ [0-9]+)*$ ]] || die "--depths takes numbers, such as '4 8'"
  [[ ${jobs:-1} =~ $count ]] || die "--jobs takes a number from 1"
  choose_models
}

# Prints how many threads each of $1 processes that run side by side may use.
threads_for() {
  local all=${OMP_NUM_THREADS:-$cores}
  echo $((all > $1 ? all / $1 : 1))
}

# Calls function $1 with each later argument, all at once, and fails if any call does.
# It uses a pipeline because background jobs would ignore Ctrl-C.
together() {
  (($# == 1)) || "$1" "$2" >&2 | together "$1" "${@:3}"
}

# Calls function $1 with each later argument, `jobs` at a time.
for_each() {
  local first most=$((${jobs:-1} < $# - 1 ? ${jobs:-1} : $# - 1))
  for ((first = 2; first <= $#; first += most)); do
    OMP_NUM_THREADS=$(threads_for "$most") together "$1" "${@:first:most}"
  done
}

# Trains the model whose folder $1 ends in its depth. The rest goes to `asrconf train`.
train_model() {
  local launch=(asrconf)
  ((processes == 1)) || launch=(torchrun --standalone --nproc-per-node "$processes" -m asrconf)
  step "${launch[@]}" train "$out/prepared/train.jsonl" --config "$config" \
    --depth "${1##*-}" "${@:2}" --restart --device "$device" -o "$1"
}

# Prints the ladder as `--ladder` takes it.
ladder_names() {
  (IFS=, && echo "${rungs[*]##*/}")
}

# Stages 3 to 6, or up to stage $1 if that is earlier.
cross_score() {
  local each arguments=("$out"/prepared/tests/*.jsonl) stops=([3]=transcribe [4]=fit [5]=score)
  for each in "${scorers[@]}"; do arguments+=(--model "$each"); done
  for each in $presets; do arguments+=(--preset "$each"); done
  for each in $measures; do arguments+=(--measure "$each"); done
  [[ ! $import ]] || for each in "$import"/*.jsonl; do arguments+=(--transcript "$each"); done
  [[ ! -f $out/prepared/train.jsonl ]] || arguments+=(--train "$out/prepared/train.jsonl")
  (($1 > 5)) || arguments+=(--stop-after "${stops[$1]}")
  asrconf cross-score "${arguments[@]}" --ladder "$(ladder_names)" --bottleneck "$bottleneck" \
    --jobs "${jobs:-1}" --device "$device" ${cluster:+--cluster "$cluster"} \
    ${quick:+--resamples 50} -o "$out"
}

# Writes RESULTS.md, with any further tables from the files given.
# shellcheck disable=SC2120  # recipes give those
write_results() {
  local page=$out/RESULTS.md
  { cat "$out/matrix.md" "$@"; python "$recipes/costs.py" "$out"; } >"$page.new"
  mv "$page.new" "$page"
}

# All stages. It takes what `configure` takes, and exits with status 3 if anything was left out.
run_matrix() {
  local folder status=0
  configure "$@"
  if stage 1 prepare; then
    for folder in "$out"/{prepared,prepared/tests,lists,subsets}; do
      [[ ! $data -ef $folder ]] || die "$data: the recipe writes there; choose another --out"
    done
    rm -f "$out"/prepared/{train,tests/*}.jsonl "$out"/subsets/*.jsonl  # an earlier run's
    prepare_data
  fi
  if [[ $ladder == scratch ]] && stage 2 train; then
    [[ -f $out/prepared/train.jsonl ]] || die "--ladder scratch needs a training split"
    for_each train_model "${rungs[@]}"
  fi
  ((first_stage <= 6 && last_stage >= 3)) || return 0
  echo "== Stages 3 to 6: cross-score" >&2
  cross_score "$last_stage" || status=$?
  ((last_stage < 6 || (status != 0 && status != 3))) || write_results
  ((status == 0)) || exit "$status"
}
