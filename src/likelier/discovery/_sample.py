from dataclasses import dataclass
import numpy as np
@dataclass(frozen=True)
class Sample:
    values: np.ndarray
    sizes: np.ndarray
    def codes(self):
        return np.where(self.sizes[:, None] > 0, self.values, 0).astype(np.uint16)
