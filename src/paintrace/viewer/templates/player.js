const element = (id) => document.getElementById(id);
const sceneTexts = document.querySelectorAll("script.scene");
const scenes = []; // each is parsed when it is first opened, and then keeps its marks
let scene;
let time = 0;
let playing = null; // the page's clock and the recording's when playing began

function created(tag, properties, ...content) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...content);
  return node;
}

function openScene() {
  const { selectedIndex: index, value: name } = element("recording");
  scenes[index] ??= new Scene(JSON.parse(sceneTexts[index].textContent));
  scene = scenes[index];
  history.replaceState({ name }, "");
  const aspect = scene.pictures ? scene.pictures.width / scene.pictures.height : 1;
  element("stage").style.setProperty("--aspect", aspect);
  element("face").width = CANVAS_SIDE * Math.min(aspect, 1);
  element("face").height = CANVAS_SIDE / Math.max(aspect, 1);
  element("stage").hidden = !scene.face;
  element("bars").hidden = !scene.bars;
  element("picture").hidden = element("overlaying").hidden = !scene.pictures;
  element("turning").hidden = scene.face?.width !== 3;
  element("frame").max = scene.lastFrame;
  element("about").replaceChildren(created("code", {}, name), ` holds ${scene.about}`);
  element("notes").replaceChildren(...scene.notes.map((note) => created("li", {}, note)));
  for (const id of ["mark-start", "mark-end", "clear", "save"]) element(id).disabled = !scene.trim;
  if (scene.curves) element("actions").replaceChildren(...scene.curves.actions.map(actionRow));
  showLegend();
  showTrim();
  drawCurves();
  seek(scene.clip.start);
}

function actionRow(action) {
  const label = created("span", {}, `${action.title} `, created("output", { ariaLive: "off" }));
  return created("div", { className: "action" }, label, created("canvas", { role: "img", ariaLabel: action.title }));
}

function showKey(id, colours) {
  element(id).replaceChildren(...Object.entries(colours).map(([name, colour]) => {
    const swatch = created("span", { className: "swatch" });
    swatch.style.background = colour;
    return created("span", {}, swatch, name);
  }));
}

function showLegend() {
  showKey("legend", legendOf(scene, element("colouring").value));
}

function showTrim() {
  drawTimeline(element("timeline"), scene);
  labelOptions(element("recording"), (index) => scenes[index]?.unsaved);
  element("unsaved").textContent = scene.unsaved ? "Not saved" : "";
  element("trim").hidden = !scene.trim;
  if (!scene.trim) return;
  const { name, folder, exists } = scene.trim;
  const { start, end } = scene.clip;
  const [first, last] = scene.marks;
  const count = first === last ? "1 frame" : `${last - first + 1} frames`;
  element("trim").replaceChildren(
    `Keeps ${start.toFixed(3)} s to ${end.toFixed(3)} s (${count}). Put the saved file in `,
    created("code", {}, folder),
    ", named exactly ",
    created("code", {}, name),
    exists ? ", in place of the one there." : ".",
  );
}

function drawCurves() {
  if (!scene.curves) return;
  drawScores(element("scores"), scene);
  const canvases = element("actions").querySelectorAll("canvas");
  scene.curves.actions.forEach((action, row) => drawAction(canvases[row], scene, action));
}

/** Everything that changes with the time. */
function drawMoment() {
  const frame = scene.frameAt(time);
  const colouring = element("colouring").value;
  if (scene.face) {
    const faceFrame = scene.pictures ? showPicture() : frame;
    drawFace(element("face"), scene.face, faceFrame, colouring, element("turn").valueAsNumber);
  }
  if (scene.bars) drawBars(element("bars"), scene.bars, frame, colouring);
  if (scene.curves) showValues(frame);
  for (const cursor of document.querySelectorAll(".cursor")) cursor.style.left = `${(100 * time) / scene.duration}%`;
  element("screen").classList.toggle("filled", scene.filled.has(frame));
  element("frame").value = scene.frameUpTo(time);
  element("position").textContent = positionText(frame);
}

/** Gives the frame to draw over it. A long video has fewer pictures than frames, and the points must be its own. */
function showPicture() {
  const { times, jpegs } = scene.pictures;
  const index = indexAt(times, time);
  const address = `data:image/jpeg;base64,${jpegs[index]}`;
  if (element("picture").src !== address) element("picture").src = address;
  return element("overlay").checked ? scene.frameAt(times[index]) : null;
}

function positionText(frame) {
  if (frame === null) return `${time.toFixed(3)} s, no usable face`;
  const text = `${scene.starts[frame].toFixed(3)} s`;
  return scene.filled.has(frame) ? `${text}, filled in` : text;
}

function showValues(frame) {
  const readings = element("actions").querySelectorAll("output");
  scene.curves.actions.forEach(({ values, digits, unit }, row) => {
    readings[row].textContent = frame === null ? "" : values[frame].toFixed(digits) + unit;
  });
  const scored = scene.curves.windows.findLast(({ start, end }) => start <= time + SAME_TIME && time < end);
  element("score").textContent = scored ? scoreText(scored, scene.curves.digits) : "No score for this moment.";
  element("reasons").textContent = scored ? `${scored.reasons} ${scored.notes}` : "";
}

function scoreText(scored, digits) {
  const [score, lower, upper] = [scored.prediction, scored.lower, scored.upper].map((value) => value.toFixed(digits));
  const text = `${score} (${lower} to ${upper}) from ${rounded(scored.start, 1)} s to ${rounded(scored.end, 1)} s`;
  return scored.unfamiliar ? `${text}. Unlike anything in training: do not trust it.` : text;
}

function seek(wanted) {
  playing = null;
  element("play").textContent = "Play";
  time = Math.min(Math.max(wanted, 0), scene.duration);
  drawMoment();
}

function seekFrame(frame) {
  seek(scene.starts[Math.min(Math.max(frame, 0), scene.lastFrame)]);
}

/** Plays what the marks keep: onwards if the present moment is inside them, and otherwise from the start mark. */
function playOrPause() {
  if (playing) return seek(time);
  const markedTimes = () => scene.marks.map((frame) => scene.starts[frame]);
  const [first, last] = markedTimes();
  const run = { clock: performance.now(), time: first <= time && time < last ? time : first };
  playing = run;
  element("play").textContent = "Pause";
  requestAnimationFrame(function advance() {
    if (playing !== run) return;
    time = run.time + (performance.now() - run.clock) / 1000;
    const [, end] = markedTimes(); // the marks may be set while it plays
    if (time >= end) return seek(end);
    drawMoment();
    requestAnimationFrame(advance);
  });
}
