const TIMELINE_COLOURS = { kept: PALETTE.kept, filled: PALETTE.warning, "left out": "#ffffff", trimmed: "#c9ced4" };
const TICK_SECONDS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 1200, 3600];
const TICK_ROOM = 70; // pixels
const MARGIN = 3; // pixels above and below a curve

/** A blank canvas at its size on the screen, with time across it and values from `low` to `high` up it. */
class Chart {
  constructor(canvas, duration, low = 0, high = 1) {
    Object.assign(this, { duration, low, high, width: canvas.clientWidth, height: canvas.clientHeight });
    canvas.width = this.width * devicePixelRatio;
    canvas.height = this.height * devicePixelRatio;
    this.pen = canvas.getContext("2d");
    this.pen.scale(devicePixelRatio, devicePixelRatio);
    this.pen.font = "12px system-ui, sans-serif";
  }

  x(time) {
    return (this.width * time) / this.duration;
  }

  y(value) {
    return MARGIN + ((this.height - 2 * MARGIN) * (this.high - value)) / (this.high - this.low);
  }

  box(start, end, low, high, colour, leastWidth = 1) {
    const left = Math.floor(this.x(start));
    const width = Math.max(Math.ceil(this.x(end)) - left, leastWidth);
    this.pen.fillStyle = colour;
    this.pen.fillRect(left, this.y(high), width, this.y(low) - this.y(high));
  }

  level(start, end, value, colour, width, dashes = []) {
    Object.assign(this.pen, { strokeStyle: colour, lineWidth: width });
    this.pen.setLineDash(dashes);
    this.pen.beginPath();
    for (const time of [start, end]) this.pen.lineTo(this.x(time), this.y(value));
    this.pen.stroke();
  }

  text(words, x, y) {
    this.pen.fillStyle = "#555d68";
    this.pen.fillText(words, x, y);
  }
}

function drawTimeline(canvas, scene) {
  const chart = new Chart(canvas, scene.duration);
  const [first, last] = scene.marks;
  const paint = (frame, colour, leastWidth) => chart.box(scene.starts[frame], scene.ends[frame], 0.45, 1, colour, leastWidth);
  for (let frame = 0; frame <= scene.lastFrame; frame++) {
    const kept = first <= frame && frame <= last;
    paint(frame, kept ? TIMELINE_COLOURS.kept : TIMELINE_COLOURS.trimmed, 1);
  }
  for (const frame of scene.filled) paint(frame, TIMELINE_COLOURS.filled, 2);
  const step = TICK_SECONDS.find((seconds) => chart.x(seconds) >= TICK_ROOM) ?? scene.duration;
  for (let time = 0; chart.x(time) < chart.width - TICK_ROOM / 2; time += step) {
    chart.box(time, time, 0.05, 0.45, "#aab0b8");
    chart.text(`${rounded(time, 1)} s`, chart.x(time) + 4, chart.height - 5);
  }
}

function drawScores(canvas, { duration, curves }) {
  const [low, high] = curves.scale;
  const chart = new Chart(canvas, duration, low, high);
  for (const value of [low, (low + high) / 2, high]) chart.level(0, duration, value, "#d5d9de", 1);
  for (const { start, end, prediction, lower, upper, unfamiliar } of curves.windows) {
    chart.box(start, end, lower, upper, unfamiliar ? "#eef0f3" : "#d3ebf9");
    chart.level(start, end, prediction, unfamiliar ? PALETTE.warning : INK, 2.5, unfamiliar ? [6, 4] : []);
  }
  chart.text(high, 4, chart.y(high) + 13);
  chart.text(low, 4, chart.y(low) - 4);
}

/** The curve breaks where frames were left out. */
function drawAction(canvas, scene, action) {
  const chart = new Chart(canvas, scene.duration, action.low, action.high);
  Object.assign(chart.pen, { strokeStyle: PALETTE.regions[action.region] ?? INK, lineWidth: 1.5, lineJoin: "round" });
  chart.pen.beginPath();
  action.values.forEach((value, frame) => {
    const place = [chart.x(scene.starts[frame]), chart.y(value)];
    if (scene.stretches[frame] === scene.stretches[frame - 1]) chart.pen.lineTo(...place);
    else chart.pen.moveTo(...place);
  });
  chart.pen.stroke();
}

function rounded(value, digits) {
  return Number(value.toFixed(digits));
}
