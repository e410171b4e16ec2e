const element = (id) => document.getElementById(id);
const scenes = JSON.parse(element("scenes").textContent);
let scene, points, shapes;
let frame = 0;
let playing = null; // the page's clock and the recording's when playing began

function openScene() {
  scene = scenes[element("recording").selectedIndex];
  points = scene.points && new Series(scene, scene.points, scene.regions, scene.dimensions);
  shapes = scene.blendshapes && new Series(scene, scene.blendshapes, scene.blendshapeRegions, 1);
  element("face").hidden = !points;
  element("bars").hidden = !shapes;
  element("turning").hidden = scene.dimensions !== 3;
  element("frame").max = scene.starts.length - 1;
  element("about").textContent =
    `${scene.form}: ${scene.starts.length} frames at ${+scene.fps.toFixed(2)} a second, ${scene.filled.length} filled`;
  element("notes").replaceChildren(...scene.notes.map((note) => created("li", note)));
  for (const id of ["mark-start", "mark-end", "clear", "save"]) element(id).disabled = !scene.canTrim;
  setMarks(...scene.marks);
  seek(scene.marks[0]);
}

function created(tag, ...content) {
  const node = document.createElement(tag);
  node.append(...content);
  return node;
}

function showKey(id, colours) {
  element(id).replaceChildren(...Object.entries(colours).map(([name, colour]) => {
    const swatch = Object.assign(created("span"), { className: "swatch" });
    swatch.style.background = colour;
    return created("span", swatch, name);
  }));
}

function draw() {
  const colouring = element("colouring").value;
  const filled = scene.filled.includes(frame);
  if (points) drawFace(element("face"), points, frame, colouring, element("turn").valueAsNumber);
  if (shapes) drawBars(element("bars"), shapes, frame, colouring);
  drawTimeline(element("timeline"), scene, scene.marks, frame);
  showKey("legend", colouring === "region" ? REGION_COLOURS : { still: speedColour(0), fastest: speedColour(1) });
  element("screen").classList.toggle("filled", filled);
  element("frame").value = frame;
  element("position").textContent = `${scene.starts[frame].toFixed(3)} s${filled ? ", filled in" : ""}`;
}

function seek(wanted) {
  playing = null;
  element("play").textContent = "Play";
  frame = Math.min(Math.max(wanted, 0), scene.starts.length - 1);
  draw();
}

function frameAt(time) {
  return Math.max(scene.starts.findLastIndex((start) => start <= time), 0);
}

function playOrPause() {
  if (playing) return seek(frame);
  const from = frame === scene.starts.length - 1 ? 0 : frame;
  const run = (playing = { clock: performance.now(), time: scene.starts[from] });
  element("play").textContent = "Pause";
  requestAnimationFrame(function advance() {
    if (playing !== run) return;
    frame = frameAt(run.time + (performance.now() - run.clock) / 1000);
    if (frame === scene.starts.length - 1) return seek(frame);
    draw();
    requestAnimationFrame(advance);
  });
}

function clip() {
  return { start: scene.starts[scene.marks[0]], end: scene.ends[scene.marks[1]] };
}

function setMarks(first, last) {
  scene.marks = [first, last];
  const { name, folder, exists } = scene.trim;
  element("trim").replaceChildren(
    `Keeps ${clip().start.toFixed(3)} s to ${clip().end.toFixed(3)} s (${last - first + 1} frames). Put the saved file in `,
    created("code", folder), ", named exactly ", created("code", name), exists ? ", in place of the one there." : ".",
  );
  element("trim").hidden = !scene.canTrim;
}

function mark(first, last) {
  setMarks(first, last);
  draw();
}

function save() {
  const link = Object.assign(created("a"), { download: scene.trim.name });
  link.href = URL.createObjectURL(new Blob([JSON.stringify(clip()) + "\n"], { type: "application/json" }));
  link.click();
}

const lastFrame = () => scene.starts.length - 1;
element("recording").append(...scenes.map((each) => created("option", each.name)));
element("recording").onchange = openScene;
element("colouring").onchange = element("turn").oninput = draw;
element("frame").oninput = (event) => seek(event.target.valueAsNumber);
element("timeline").onclick = (event) => seek(frameAt((event.offsetX / event.target.clientWidth) * scene.ends.at(-1)));
element("play").onclick = playOrPause;
// A mark beyond the other one sends that to the recording's edge, so that a trim is never empty.
element("mark-start").onclick = () => mark(frame, frame <= scene.marks[1] ? scene.marks[1] : lastFrame());
element("mark-end").onclick = () => mark(frame >= scene.marks[0] ? scene.marks[0] : 0, frame);
element("clear").onclick = () => mark(0, lastFrame());
element("save").onclick = save;
document.onkeydown = (event) => {
  const action = {
    " ": playOrPause,
    arrowleft: () => seek(frame - 1),
    arrowright: () => seek(frame + 1),
    i: () => element("mark-start").click(),
    o: () => element("mark-end").click(),
  }[event.key.toLowerCase()];
  const ownKey = event.target.matches("select, #turn") || event.ctrlKey || event.metaKey || event.altKey;
  if (!action || ownKey) return;
  event.preventDefault();
  action();
};
showKey("key", TIMELINE_COLOURS);
openScene();
