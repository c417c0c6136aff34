import pytest

import tremula
from tremula.viewer.fixing import from_link, to_link


def test_a_link_holds_heads_in_the_order_of_their_words():
    assert from_link("9:7,2:0") == tremula.Fixed({2: 0, 9: 7})
    assert to_link(from_link("9:7,2:0")) == "2:0,9:7"
    assert not from_link("")


@pytest.mark.parametrize("link", ["7", "7:", "7:2,", "7:2,7:3", "-1:2", "7:2:1", "a:b", "1:9e9"])
def test_what_is_no_list_of_arcs_is_refused(link):
    with pytest.raises(tremula.InputError, match="as in 7:2"):
        from_link(link)
