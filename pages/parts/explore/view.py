"""What every panel of Explore looks at: one sentence, and its lists of trees."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from pages.parts.runtime import session
from pages.parts.sidebar.settings import Settings
from pages.parts.widgets.kinds import Kind, pair
from tremula.figures.palette import COLOURS
from tremula.lists.klist import KList
from tremula.lists.methods import GIBBS, Method
from tremula.lists.mom import max_over_marginals
from tremula.models.tag_doubt import with_tag_doubt
from tremula.parsers.parser import NO_NOISE
from tremula.text.fixed import Fixed
from tremula.text.treebank import Sentence


class Listed(NamedTuple):
    kind: Kind
    trees: KList
    mom: np.ndarray


@dataclass(frozen=True)
class View:
    settings: Settings
    sentence: Sentence
    best: np.ndarray
    lists: list[Listed]  # the perturbed one first

    @property
    def perturbed(self) -> Listed:
        return self.lists[0]

    @property
    def gold(self) -> np.ndarray | None:
        return self.sentence.heads

    @property
    def fixed(self) -> Fixed:
        return self.perturbed.trees.fixed


def kinds_of(settings: Settings) -> list[Kind]:
    found = pair(settings.perturbed)
    if settings.noise == NO_NOISE:
        found[0] = found[0]._replace(label="Given", term="given")
    if not settings.model.parser.has_kbest:
        del found[1]
    if settings.model.parser.has_gibbs:
        gibbs = Method(GIBBS, settings.k, seed=settings.seed)
        found.append(Kind("Gibbs", gibbs, COLOURS["Gibbs"], "Gibbs"))
    return found


def view_of(settings: Settings, sentence: Sentence, fixed: Fixed) -> View:
    key = settings.key, sentence, fixed
    parse = partial(settings.model.parse, sentence, fixed=fixed)
    best = session.kept("1-best tree", key, parse, settings.shared)
    lists = [listed(settings, sentence, kind, fixed) for kind in kinds_of(settings)]
    return View(settings, sentence, best, lists)


def distributions(view: View) -> list[tuple[Kind, np.ndarray, np.ndarray]]:
    """The marginals and MOM tree of each list and, if the parser has one, of its distribution."""
    found = [(kind, trees.marginals, mom) for kind, trees, mom in view.lists]
    if (marginals := exact_marginals(view)) is not None:
        kind = Kind("Exact", Method(GIBBS), COLOURS["exact"], "exact")
        # No arc's marginal is quite 0, and tables would list them all.
        found.append((kind, marginals.round(4), max_over_marginals(marginals)))
    return found


def exact_marginals(view: View) -> np.ndarray | None:
    model = view.settings.model
    return model.marginals(view.sentence, fixed=view.fixed) if model.parser.has_gibbs else None


def listed(settings: Settings, sentence: Sentence, kind: Kind, fixed: Fixed) -> Listed:
    """The visitor's last list of each kind is kept: sigma, for one, leaves K-best as it is."""
    tags = settings.sampled_tags if kind.method == settings.perturbed else None

    def make() -> Listed:
        if tags is None:
            trees = settings.model.klist(sentence, kind.method, fixed=fixed)
        else:
            trees = with_tag_doubt(settings.model, sentence, tags, kind.method, fixed=fixed)
        return Listed(kind, trees, trees.mom())

    key = settings.key, sentence, kind, tags is None, fixed
    return session.kept(f"{kind.label} list", key, make, settings.shared)
