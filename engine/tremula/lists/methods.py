"""Ways to make a list of trees, as values that can be compared, cached and stored."""

from dataclasses import dataclass

from tremula.base.errors import InputError
from tremula.base.limits import check_k, check_seed
from tremula.lists.noise import MULTIPLICATIVE, Sigma, checked_sigma

DEFAULT_K = 100
DEFAULT_SIGMA = 0.5

ONE_BEST, PERTURB, KBEST, GIBBS = KINDS = ("1best", "perturb", "kbest", "gibbs")


@dataclass(frozen=True)
class Method:
    """`noise` and `sigma` bear on perturbation only. A sigma of None is the model's own."""

    kind: str = PERTURB
    k: int = DEFAULT_K
    noise: str = MULTIPLICATIVE
    sigma: Sigma | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise InputError(f"The method must be {' or '.join(KINDS)}, not {self.kind!r}")
        check_k(self.k)
        check_seed(self.seed)
        if self.sigma is not None:
            object.__setattr__(self, "sigma", checked_sigma(self.sigma))
