"""Ways to make a list of trees, as values that can be compared, cached and stored."""

from dataclasses import dataclass

from tremula.errors import InputError
from tremula.klist import KList
from tremula.limits import check_k, check_seed
from tremula.model import DEFAULT_K, Model
from tremula.noise import MULTIPLICATIVE, Sigma, checked_sigma
from tremula.parser import NO_NOISE
from tremula.treebank import Sentence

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

    def klist(self, model: Model, sentence: Sentence) -> KList:
        if self.kind == ONE_BEST:
            return KList(model.parse(sentence)[None])
        if self.kind == KBEST:
            return model.kbest(sentence, self.k)
        if self.kind == GIBBS:
            return model.gibbs(sentence, self.k, seed=self.seed)
        return model.sample(sentence, self.k, noise=self.noise, sigma=self.sigma, seed=self.seed)

    def settings(self, model: Model) -> dict[str, object]:
        """What the lists depend on, with None for each setting that this method ignores."""
        perturbs = self.kind == PERTURB and self.noise != NO_NOISE
        sigma = model.sigma(self.noise) if self.sigma is None else self.sigma
        return {
            "method": self.kind,
            "k": 1 if self.kind == ONE_BEST else self.k,
            "noise": self.noise if perturbs else None,
            "sigma": sigma if perturbs else None,
            "seed": self.seed if perturbs or self.kind == GIBBS else None,
        }
