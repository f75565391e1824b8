import numpy as np
import pytest
from scipy.spatial.distance import pdist

from likelier.core import PALETTE

# What becomes of linear RGB without one kind of cone (Machado, Oliveira and Fernandes 2009).
VISIONS = {
    "full": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


@pytest.mark.parametrize("vision", VISIONS)
def test_every_two_colours_of_the_palette_stay_apart(vision):
    rgb = np.array([list(bytes.fromhex(colour[1:])) for colour in PALETTE]) / 255
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    seen = np.clip(linear @ np.transpose(VISIONS[vision]), 0, 1)
    x, y, z = np.cbrt(seen @ TO_XYZ.T / TO_XYZ.sum(axis=1)).T
    cielab = np.column_stack([116 * y - 16, 500 * (x - y), 200 * (y - z)])
    assert pdist(cielab).min() > 12
