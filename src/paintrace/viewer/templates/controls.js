function mark(first, last) {
  scene.marks = [first, last];
  showTrim();
}

// A mark beyond the other one sends that to the recording's edge, so that a trim is never empty.
function markStart() {
  const [first, last] = [scene.frameFrom(time), scene.marks[1]];
  mark(first, first <= last ? last : scene.lastFrame);
}

function markEnd() {
  const [first, last] = [scene.marks[0], scene.frameUpTo(time)];
  mark(first <= last ? first : 0, last);
}

function save() {
  const file = new Blob([JSON.stringify(scene.clip) + "\n"], { type: "application/json" });
  created("a", { download: scene.trim.name, href: URL.createObjectURL(file) }).click();
  scene.savedMarks = scene.marks;
  showTrim();
}

const BUTTONS = {
  play: playOrPause,
  "mark-start": markStart,
  "mark-end": markEnd,
  clear: () => mark(0, scene.lastFrame),
  save,
};
for (const [id, action] of Object.entries(BUTTONS)) element(id).onclick = action;

const KEYS = {
  " ": playOrPause,
  arrowleft: () => seekFrame(scene.frameFrom(time) - 1),
  arrowright: () => seekFrame(scene.frameUpTo(time) + 1),
  i: () => element("mark-start").click(),
  o: () => element("mark-end").click(),
};
// The keys work wherever the focus is: lists and sliders still have ↑ and ↓. Only space differs, which presses a button
// that was reached by Tab. A button that was clicked gives up the focus, so that space then plays.
const PRESSABLE = "button, [type=checkbox]";
document.onkeydown = (event) => {
  const action = KEYS[event.key.toLowerCase()];
  const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
  const pressesButton = event.key === " " && event.target.matches(PRESSABLE);
  if (!action || isShortcut || pressesButton) return;
  event.preventDefault();
  action();
};
document.onclick = (event) => {
  const byPointer = event.detail > 0;
  if (byPointer && document.activeElement.matches(PRESSABLE)) document.activeElement.blur();
};

element("recording").onchange = openScene;
element("colouring").onchange = () => {
  showLegend();
  drawMoment();
};
element("turn").oninput = element("overlay").onchange = drawMoment;
element("frame").oninput = (event) => seekFrame(event.target.valueAsNumber);
for (const chart of document.querySelectorAll(".timed")) {
  chart.onclick = (event) => {
    const { left, width } = chart.getBoundingClientRect();
    seek((scene.duration * (event.clientX - left)) / width);
  };
}
window.onresize = () => {
  showTrim();
  drawCurves();
};
window.onbeforeunload = (event) => {
  if (scenes.some((each) => each.unsaved)) event.preventDefault();
};

// After Back or Reload, show the recording that was open.
const openBefore = [...element("recording").options].findIndex((option) => option.value === history.state?.name);
element("recording").selectedIndex = Math.max(openBefore, 0);
showKey("key", TIMELINE_COLOURS);
openScene();
