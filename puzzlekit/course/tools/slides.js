// Shows one slide at a time, as large as fits. Its number is kept in the address.
const main = document.querySelector("main");
const slides = [...main.children];
const SMALLEST = 0.6; // a slide that needs less than this scrolls
let place = 0;

function fit(slide) {
  const full = Math.min(main.clientWidth / 1280, main.clientHeight / 660);
  for (let share = slide.querySelector("img") ? 1.4 : 1; share >= SMALLEST; share -= 0.02) {
    slide.style.zoom = full * share;
    if (main.scrollHeight <= main.clientHeight) return;
  }
}

function show(wanted) {
  const forwards = wanted > place;
  place = Math.max(0, Math.min(wanted, slides.length - 1));
  slides.forEach((slide, number) => (slide.hidden = number !== place));
  for (const part of slides[place].querySelectorAll(".fragment"))
    part.classList.toggle("waiting", forwards || place === 0);
  fit(slides[place]);
  main.scrollTop = 0;
  document.getElementById("place").textContent = `${place + 1} / ${slides.length}`;
  history.replaceState(null, "", `#${place + 1}`);
}

// Steps the search that is on show, if there is one and it has a step left that way.
function step(by) {
  const boards = [...slides[place].querySelectorAll("[data-steps]")];
  return boards.some((board) => !board.closest(".waiting") && board.move(by));
}

function next() {
  if (step(1)) return;
  const waiting = slides[place].querySelector(".waiting");
  const hidden = main.scrollHeight - main.clientHeight - main.scrollTop;
  if (waiting) waiting.classList.remove("waiting");
  else if (hidden > 20) main.scrollTop += 0.85 * main.clientHeight;
  else if (place + 1 < slides.length) show(place + 1);
}

function toggleNotes() {
  document.body.classList.toggle("with-notes");
  fit(slides[place]);
}

const back = () => step(-1) || show(place - 1);
const showAddressed = () => show((parseInt(location.hash.slice(1)) || 1) - 1);
const keys = {
  ArrowRight: next, PageDown: next, " ": next, ArrowLeft: back, PageUp: back,
  ArrowDown: () => show(place + 1), ArrowUp: () => show(place - 1),
  Home: () => show(0), End: () => show(slides.length - 1), n: toggleNotes,
};
addEventListener("keydown", (event) => {
  const pressesButton = event.key === " " && event.target.matches("button");
  if (!keys[event.key] || pressesButton) return;
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  keys[event.key]();
});
document.getElementById("back").onclick = back;
document.getElementById("next").onclick = next;
addEventListener("resize", () => fit(slides[place]));
addEventListener("hashchange", showAddressed);
addEventListener("load", showAddressed);
