"""What the model families that run on PyTorch share."""

import os

import torch

from asrconf import parallel

# PyTorch does not know a container's quota, and it lets Dask's MKL_NUM_THREADS=1 win.
if os.environ.get("OMP_NUM_THREADS") or torch.get_num_threads() > parallel.THREADS:
    torch.set_num_threads(parallel.THREADS)
_THREADS = torch.get_num_threads()


def _limit_threads(workers: int) -> None:
    torch.get_num_threads()  # lets torch set this thread up, which would undo the next line
    torch.set_num_threads(max(_THREADS // workers, 1))


parallel.THREAD_LIMITERS.append(_limit_threads)
