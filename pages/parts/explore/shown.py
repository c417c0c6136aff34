"""The parts of Explore that follow sigma. A move of its slider reruns these alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pages.parts.explore import picture, raw_text, scores
from pages.parts.explore.view import View, kinds_of, listed, view_of
from pages.parts.runtime import compiling, navigation, url
from pages.parts.sidebar.settings import Settings
from pages.parts.typed import gallery
from tremula.figures.showcase import ambiguous_word
from tremula.lists.klist import KList
from tremula.parsers.parser import NO_NOISE
from tremula.text.fixed import Fixed
from tremula.text.treebank import Sentence


@dataclass
class Shown:
    """Call `prepare` and `view` before the fragments, in which no wait could be stopped."""

    settings: Settings
    sentence: Sentence
    fixed: Fixed
    together: Sequence[Sentence]
    text: str
    tagged: raw_text.Tagged | None

    def prepare(self) -> tuple[KList, picture.Message]:
        """The perturbed list at the present sigma."""
        if self.settings.noise != NO_NOISE:
            self.settings = replace(self.settings, sigma=url.held("sigma"))
        if self.tagged:
            self.settings, self.tagged = raw_text.sampled(self.settings, self.tagged)
        trees = listed(self.settings, self.sentence, kinds_of(self.settings)[0], self.fixed).trees
        return trees, picture.prepared(self.settings, trees, self.together, self.tagged)

    def view(self) -> View:
        return view_of(self.settings, self.sentence, self.fixed)

    def draw(self) -> None:
        with navigation.shortcut():
            trees, message = self.prepare()
            word = gallery.explain(self.text, self.settings.corpus.language, self.sentence, trees)
            word = word or ambiguous_word(self.sentence, trees)
            picture.first(self.settings, self.sentence, message, word, self.tagged)
            if not compiling.in_whole_run():
                url.write()

    def score(self) -> None:
        """It runs after `draw`."""
        with navigation.shortcut():
            scores.show(self.view())
