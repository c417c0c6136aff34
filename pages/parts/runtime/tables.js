// Streamlit's table ignores a click on a cell unless it has seen the pointer move over it. When a
// table is scrolled or drawn under a pointer that is still, the browser reports `pointerover` but
// no move, so the visitor's click would be lost. This supplies the move.
addEventListener("pointerover", (event) => {
  if (event.target.closest?.('[data-testid="stDataFrame"]')) {
    event.target.dispatchEvent(new PointerEvent("pointermove", event));
  }
});

export default function () {}
