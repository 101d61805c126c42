"""Building ESPnet's networks. This is the one file that imports ESPnet.

The classes are used directly: `espnet2.tasks.asr` would import 25 more packages, one of which
downloads data, and it loads checkpoints as pickles that can run code.
"""

import contextlib
import inspect
import io
import logging
import warnings
from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor

from asrconf.errors import InputError, extra
from asrconf.io.audio import RATE
from asrconf.models.espnet.vocabulary import KINDS

# ESPnet prints a notice about flash attention as it is imported.
with (
    extra("research"),
    contextlib.redirect_stdout(io.StringIO()),
    contextlib.redirect_stderr(io.StringIO()),
):
    from espnet2.asr.ctc import CTC
    from espnet2.asr.decoder.transformer_decoder import TransformerDecoder
    from espnet2.asr.encoder.branchformer_encoder import BranchformerEncoder
    from espnet2.asr.encoder.conformer_encoder import ConformerEncoder
    from espnet2.asr.encoder.e_branchformer_encoder import EBranchformerEncoder
    from espnet2.asr.encoder.transformer_encoder import TransformerEncoder
    from espnet2.asr.espnet_model import ESPnetASRModel
    from espnet2.asr.frontend.default import DefaultFrontend
    from espnet2.asr.specaug.specaug import SpecAug
    from espnet2.layers.global_mvn import GlobalMVN
    from espnet2.layers.utterance_mvn import UtteranceMVN

    try:
        from espnet2.legacy.nets.batch_beam_search import BatchBeamSearch
        from espnet2.legacy.nets.scorers.ctc import CTCPrefixScorer
    except ModuleNotFoundError:  # ESPnet 202511, the last for Python 3.11
        from espnet.nets.batch_beam_search import BatchBeamSearch
        from espnet.nets.scorers.ctc import CTCPrefixScorer

# Its use of torch's older names, and its notes on searches, are nothing that our users can mend.
warnings.filterwarnings("ignore", category=FutureWarning, module="espnet")
for _package in ("espnet", "espnet2"):
    logging.getLogger(_package).setLevel(logging.ERROR)
# Its Conformer tells the root logger that older models' position encodings are deprecated.
logging.getLogger().addFilter(lambda record: record.pathname != inspect.getfile(ConformerEncoder))

BEAM = 5
# Up to this many tokens CTC scores them all, so that a weak decoder cannot prune the right one.
SMALL_VOCABULARY = 300


class StoredMVN(GlobalMVN):
    """Global normalisation whose statistics come from the checkpoint, not from a second file."""

    def __init__(
        self, size: int, norm_means: bool = True, norm_vars: bool = True, **unused: object
    ) -> None:
        torch.nn.Module.__init__(self)
        self.norm_means, self.norm_vars, self.stats_file = norm_means, norm_vars, "checkpoint"
        self.register_buffer("mean", torch.zeros(size))
        self.register_buffer("std", torch.ones(size))


# For each part of a config: its kinds, with ESPnet's default first. None is no such part.
PARTS: dict[str, dict[str | None, Any]] = {
    "frontend": {"default": DefaultFrontend},
    "specaug": {None: None, "specaug": SpecAug},
    "normalize": {"utterance_mvn": UtteranceMVN, "global_mvn": StoredMVN, None: None},
    "preencoder": {None: None},
    "encoder": {
        "transformer": TransformerEncoder,
        "conformer": ConformerEncoder,
        "branchformer": BranchformerEncoder,
        "e_branchformer": EBranchformerEncoder,
    },
    "postencoder": {None: None},
    "decoder": {"transformer": TransformerDecoder},
    "ctc": {"ctc": CTC},
    "model": {"espnet": ESPnetASRModel},
}
# The values that other settings may have. Any other would change what the network is fed.
SETTINGS: dict[str, tuple[object, ...]] = {
    "token_type": KINDS,
    "input_size": (None,),
    "use_adapter": (False,),
    "use_lang_prompt": (False,),
    "use_nlp_prompt": (False,),
    "frontend_conf.fs": (RATE, str(RATE), "16k"),
    "model_conf.lang_token_id": (-1,),
}


def refuse_unsupported(config: Mapping[str, Any], place: str) -> None:
    """Refuse, by its name, the first setting of a `config.yaml` that asrconf cannot score with."""
    if (config.get("model_conf") or {}).get("ctc_weight") == 1:
        raise InputError(f"{place}: has a CTC weight of 1, and so no decoder to score with")
    given = {**config, **_inner_settings(config)}
    for name, known in {**PARTS, **SETTINGS}.items():
        if name in given and given[name] not in [*known]:
            raise InputError(
                f"{place}: {name} is {given[name]!r}, and asrconf supports only "
                + ", ".join(dict.fromkeys(str(each).lower() for each in known))
            )


def _inner_settings(config: Mapping[str, Any]) -> dict[str, Any]:
    sections = (name for name in ("frontend_conf", "model_conf") if config.get(name))
    return {f"{name}.{key}": value for name in sections for key, value in config[name].items()}


def build(config: Mapping[str, Any], place: str) -> Any:
    """An `ESPnetASRModel` with random weights, from the settings of an ESPnet `config.yaml`."""

    def part(name: str, **given: Any) -> Any:
        if (factory := PARTS[name][config.get(name, next(iter(PARTS[name])))]) is None:
            return None
        settings, accepted = config.get(f"{name}_conf") or {}, inspect.signature(factory).parameters
        if factory is StoredMVN:
            given["size"] = frontend.output_size()
        elif unknown := sorted(settings.keys() - accepted):
            raise InputError(
                f"{place}: {name}_conf has no {unknown[0]!r}; try {', '.join(accepted)}"
            )
        if "use_flash_attn" in accepted:
            given["use_flash_attn"] = False
        return factory(**{**settings, **given})

    refuse_unsupported(config, place)
    tokens = list(config["token_list"])
    frontend = part("frontend")
    encoder = part("encoder", input_size=frontend.output_size())
    width = encoder.output_size()
    return part(
        "model",
        vocab_size=len(tokens),
        token_list=tokens,
        frontend=frontend,
        encoder=encoder,
        decoder=part("decoder", vocab_size=len(tokens), encoder_output_size=width),
        # Older models name a library for the CTC loss that ESPnet has since dropped.
        ctc=part("ctc", odim=len(tokens), encoder_output_size=width, ctc_type="builtin"),
        joint_network=None,
        report_cer=False,
        report_wer=False,
        **{name: part(name) for name in ("specaug", "normalize", "preencoder", "postencoder")},
    )


def search(network: Any, states: Tensor, ctc_weight: float) -> tuple[list[int], float]:
    """The best tokens by joint beam search, and the attention decoder's score for them."""
    ctc = CTCPrefixScorer(network.ctc, network.eos) if network.ctc else None
    beam = BatchBeamSearch(
        scorers={"decoder": network.decoder, "ctc": ctc},
        weights={"decoder": 1 - ctc_weight, "ctc": ctc_weight},
        beam_size=BEAM,
        vocab_size=network.vocab_size,
        sos=network.sos,
        eos=network.eos,
        pre_beam_score_key="full"
        if network.vocab_size > SMALL_VOCABULARY and ctc_weight < 1
        else None,
    )
    found = beam(states)
    if not found:
        return [], -torch.inf
    tokens = [token for token in found[0].yseq.tolist()[1:] if token != network.eos]
    return tokens, float(found[0].scores.get("decoder", 0))
