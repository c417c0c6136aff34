import pytest
from hypothesis import strategies as st

from tremula import const
from tremula.base.folders import DATA
from tremula.const import brackets

DEMO = DATA / "demo" / "en.mrg"
PHRASES = const.read(DEMO)


def tree_of(text):
    (tree,) = brackets.from_lines(text.split("\n"))
    return tree


_NODES = st.recursive(
    st.sampled_from(["(DT a)", "(NN b)", "(, ,)"]),
    lambda nodes: st.builds(
        lambda label, children: f"({label} {' '.join(children)})",
        st.sampled_from(["S", "NP", "VP"]),
        st.lists(nodes, min_size=1, max_size=3),
    ),
    max_leaves=10,
)
TREES = st.lists(_NODES, min_size=1, max_size=2).map(lambda top: tree_of(f"({' '.join(top)})"))


@pytest.fixture(scope="session")
def demo():
    return PHRASES


@pytest.fixture(scope="session")
def english():
    return const.shipped_model()
