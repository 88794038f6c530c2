"""MVGC: the call classifier, and its training."""

import warnings

# torch-geometric calls it on import, and users can do nothing about that.
warnings.filterwarnings("ignore", "`torch.jit.script` is deprecated", FutureWarning)
