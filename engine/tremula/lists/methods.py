"""Ways to make a list, as values that can be compared, cached and stored."""

from dataclasses import dataclass

from tremula.base.errors import InputError
from tremula.base.limits import check_k, check_seed
from tremula.lists.noise import Sigma, checked_sigma

DEFAULT_K = 100
DEFAULT_SIGMA = 0.5

ONE_BEST, PERTURB, KBEST, GIBBS = KINDS = ("1best", "perturb", "kbest", "gibbs")


@dataclass(frozen=True)
class Method:
    """`noise` and `sigma` bear on perturbation only. None asks for the model's own.

    A list's `method` has them filled in, so that it makes the same list again.
    """

    kind: str = PERTURB
    k: int = DEFAULT_K
    noise: str | None = None
    sigma: Sigma | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise InputError(f"The method must be {' or '.join(KINDS)}, not {self.kind!r}")
        object.__setattr__(self, "k", check_k(self.k))
        object.__setattr__(self, "seed", check_seed(self.seed))
        if isinstance(self.sigma, str):
            raise InputError(f"Sigma must be a number, not the string {self.sigma!r}")
        if self.sigma is not None:
            object.__setattr__(self, "sigma", checked_sigma(self.sigma))

    def __str__(self) -> str:
        """The settings in words: "multiplicative noise, sigma 0.5, K = 100, seed 0"."""
        if self.kind != PERTURB:
            name = {ONE_BEST: "1-best", KBEST: "K-best", GIBBS: "Gibbs samples"}[self.kind]
            return f"{name}, K = {self.k}" + f", seed {self.seed}" * (self.kind == GIBBS)
        if not self.noise:
            return f"K = {self.k}"
        sigma = f"{self.sigma:g}" if isinstance(self.sigma, float) else "by template"
        sigma = f", sigma {sigma}" * (self.sigma is not None)
        return f"{self.noise} noise{sigma}, K = {self.k}, seed {self.seed}"

    def settings(self) -> dict[str, object]:
        """What a report states, with None for each setting that bears on nothing."""
        return {
            "method": self.kind,
            "k": self.k,
            "noise": self.noise,
            "sigma": self.sigma,
            "seed": self.seed if self.noise or self.kind == GIBBS else None,
        }
