// Lets a reader step through the recorded pictures of a `watch` or a `replay`, with no kernel.
for (const board of document.querySelectorAll("[data-steps]")) {
  const steps = JSON.parse(board.dataset.steps);
  const picture = board.querySelector("img");
  const bar = document.createElement("div");
  bar.className = "steps";
  bar.innerHTML = `<button>Back</button><button>Next</button><button>End</button>
    <input type="range" aria-label="Step" min="0" max="${steps.length - 1}">
    <span aria-live="polite"></span>`;
  const [back, next, end, slider, words] = bar.children;
  const described = picture.alt;
  const show = (wanted) => {
    slider.value = wanted; // which keeps it within the range
    const [source, text] = steps[slider.value];
    picture.src = source;
    words.textContent = text;
    picture.alt = slider.value === board.dataset.first ? described : text;
  };
  // For the slides: move by so many steps, and say whether there was a step to move to.
  board.move = (by) => {
    const before = slider.value;
    show(+before + by);
    return slider.value !== before;
  };
  back.onclick = () => board.move(-1);
  next.onclick = () => board.move(1);
  end.onclick = () => show(steps.length - 1);
  slider.oninput = () => show(slider.value);
  picture.after(bar);
  // A slide that opened on its last step would leave the lecturer nothing to step through.
  const rewinds = board.closest(".slides") && +board.dataset.first === steps.length - 1;
  show(rewinds ? 0 : board.dataset.first);
}
