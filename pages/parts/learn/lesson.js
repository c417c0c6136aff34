// `data` is the step's name. Each step is built anew, so the last one's name is kept on the window.
export default function ({ parentElement, data }) {
  const step = parentElement.host.closest(".st-key-lesson-parts");
  // A screen reader says the note under the figure whenever a control changes it.
  step.querySelector(".st-key-lesson-note").setAttribute("aria-live", "polite");
  // Back and Next are gone with their step, and on a phone they were far down the page.
  const arrived = window.lessonStep && window.lessonStep !== data;
  if (arrived && !document.activeElement.closest('[role="tablist"]')) {
    Object.assign(step.querySelector("h2"), { tabIndex: -1 }).focus({ preventScroll: true });
    document.querySelector(".st-key-lesson h1").scrollIntoView({ block: "end" });
  }
  window.lessonStep = data;
}
