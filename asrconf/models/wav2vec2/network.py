"""A CTC network, run through transformers."""

from collections.abc import Sequence
from pathlib import Path

import torch
import transformers
from torch import Tensor, nn
from torch.nn.utils import parametrize

from asrconf.io.audio import RATE


class Network(nn.Module):
    def __init__(self, folder: Path) -> None:
        """Load the network. Raises a `KeyError` for a weight that is missing."""
        super().__init__()
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        network, report = transformers.AutoModelForCTC.from_pretrained(
            folder, dtype=torch.float32, trust_remote_code=False, output_loading_info=True
        )
        if missing := sorted(key for key in report["missing_keys"] if "masked_spec" not in key):
            raise KeyError(missing[0])
        for module in network.modules():
            if parametrize.is_parametrized(module, "weight"):  # computed anew for each clip
                parametrize.remove_parametrizations(module, "weight")
        self.encoder, self.lm_head = network.base_model, network.lm_head
        self.extractor = transformers.AutoFeatureExtractor.from_pretrained(
            folder, trust_remote_code=False
        )

    def forward(self, clips: Sequence[Tensor]) -> list[Tensor]:
        """One clip at a time, since not all of these take a mask."""
        states = []
        for samples in clips:
            inputs = self.extractor(samples.cpu().numpy(), sampling_rate=RATE, return_tensors="pt")
            states.append(self.encoder(**inputs.to(samples.device)).last_hidden_state[0])
        return states
