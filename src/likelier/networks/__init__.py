"""Bayesian networks: building, fitting, exact inference, sampling and other programs' files."""

from ._answer import Answer
from ._files import NETWORK_ENDINGS, read_network, write_network
from ._network import Network
from ._variable import Variable

__all__ = ["NETWORK_ENDINGS", "Answer", "Network", "Variable", "read_network", "write_network"]
