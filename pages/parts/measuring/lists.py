"""The lists that Compare and Noise set side by side: their names and looks."""

from collections.abc import Mapping
from dataclasses import replace

from pages.parts.sidebar import given
from pages.parts.sidebar.settings import Settings
from pages.parts.widgets import controls
from tremula.figures import marks
from tremula.figures.palette import COLOURS, noise_colour
from tremula.lists.methods import GIBBS, KBEST, PERTURB, Method
from tremula.parsers.parser import NO_NOISE

NOISELESS = {KBEST: "K-best", GIBBS: "Gibbs"}


def noises(settings: Settings) -> list[str]:
    return [noise for noise in given.noises(settings.model.parser) if noise != NO_NOISE]


def references(settings: Settings) -> dict[str, Method]:
    """The parser's lists that have no noise."""
    parser = settings.model.parser
    kbest = [settings.kbest] * parser.has_kbest
    gibbs = [Method(GIBBS, settings.k, seed=settings.seed)] * parser.has_gibbs
    return {name(method): method for method in (*kbest, *gibbs)}


def standard(settings: Settings) -> dict[str, Method]:
    """The sidebar's noise, each other noise at the model's own sigma, and the references."""
    others = [perturbed(settings, noise) for noise in noises(settings) if noise != settings.noise]
    return {name(method): method for method in (settings.perturbed, *others)} | references(settings)


def name(method: Method) -> str:
    if method.kind != PERTURB:
        return NOISELESS[method.kind]
    if method.noise == NO_NOISE:
        return "Your lists"
    return f"{str(method.noise).capitalize()}, σ {method.sigma:g}"


def colour(method: Method) -> str:
    if method.kind == PERTURB:
        return noise_colour(str(method.noise))
    return COLOURS[NOISELESS.get(method.kind, "1-best")]


def looks(methods: Mapping[str, Method]) -> marks.Looks:
    return marks.looks({label: colour(method) for label, method in methods.items()})


def perturbed(settings: Settings, noise: str, sigma: float | None = None) -> Method:
    own = controls.rounded(settings.own_sigma(noise))
    return replace(settings.perturbed, noise=noise, sigma=own if sigma is None else sigma)
