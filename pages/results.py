"""Results: what the full experiments give, beside the papers' figures."""

import streamlit as st

from pages.parts.results import constituency, dependency, tagging
from pages.parts.runtime import navigation, url
from pages.parts.widgets import controls
from tremula.base.folders import DATA
from tremula.experiments.report import EXPERIMENTS, Report, read_report

_VERDICTS = "Against the paper"
# For each tab, the experiment that it needs and the function that draws it.
_OTHERS = {
    "Tagging": ("tagging", tagging.show),
    "Constituency": ("constituency", constituency.show),
}


def show() -> None:
    experiments = {title: name for name, title in EXPERIMENTS.items()}
    names = [_VERDICTS, *experiments, *_OTHERS]
    tab = url.choice("tab", names, names[0])
    with controls.open_tab("tab", names):
        if tab in _OTHERS:
            name, panel = _OTHERS[tab]
            if any((DATA / "results" / name).glob("*.csv")):
                panel()
            else:
                _missing(name)
        elif (report := _report()) and tab == _VERDICTS:
            dependency.verdicts(report)
        elif report and experiments[tab] in report.runs:
            dependency.experiment(report, experiments[tab])
        else:
            _missing(experiments.get(tab, "cross"))


@st.cache_resource(ttl=60, show_spinner=False)
def _report() -> Report | None:
    return read_report(DATA / "results")


def _missing(name: str) -> None:
    st.info(
        "This copy of Tremula has no results of that experiment. To make them, run "
        f"`tremula experiment {name} --treebanks DIR -o data/results/{name}`."
    )


if __name__ == "__main__":
    navigation.run()
