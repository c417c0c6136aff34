"""Learn: the method, step by step, on a sentence short enough to list every tree."""

from pathlib import Path

import streamlit as st

from pages.parts.learn.steps import STEPS
from pages.parts.runtime import compiling, navigation, url
from pages.parts.widgets import controls
from tremula.parsers import toy

_PARTS = Path(__file__).parent / "parts" / "learn"
_SCRIPT = (_PARTS / "lesson.js").read_text("utf-8")


def show() -> None:
    names = list(STEPS)
    name = url.choice("step", names, names[0])
    place = names.index(name)
    st.html(_PARTS / "style.css")
    with st.container(key="lesson"):
        st.title("One sentence, every tree", anchor=False)
        tab = controls.open_tab("step", names)
        compiling.watch(lambda: toy.samples(1))
        # In the order of reading. On a wide screen, the style sheet puts the figure at the side.
        parts = tab.container(key="lesson-parts")
        text, figure = parts.container(key="lesson-text"), parts.container(key="lesson-figure")
        with text:
            st.caption(f"Step {place + 1} of {len(names)}")
            STEPS[name](figure)
        with figure:
            script = st.components.v2.component("tremula_lesson", js=_SCRIPT)
            script(key="lesson-script", data=name)
        with parts.container(horizontal=True, vertical_alignment="center"):
            st.button("Back", on_click=url.put, args=("step", names[place - 1]), disabled=not place)
            if following := names[place + 1 :]:
                label, args = f"Next: {following[0]}", ("step", following[0])
                st.button(label, key="next", on_click=url.put, args=args, type="primary")
            else:
                navigation.link_to_page("explore", "Try a real parser")


if __name__ == "__main__":
    navigation.run()
