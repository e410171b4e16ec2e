const REGION_COLOURS = { jaw: "#0072b2", nose: "#009e73", mouth: "#cc79a7", eyes: "#e69f00", other: "#aab0b8" };
const TIMELINE_COLOURS = { kept: "#56b4e9", filled: "#d55e00", "left out": "#ffffff", trimmed: "#c9ced4" };
const SPEED_SAMPLE = 100; // frames that the colour scale is taken from

/** A value for each landmark's axis, or each blendshape, in every frame. */
class Series {
  constructor(scene, packed, regions, width) {
    const text = atob(packed);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    Object.assign(this, { scene, regions, width, values: new Int16Array(bytes.buffer) });
    const speeds = [];
    for (let frame = 0; frame < scene.starts.length; frame += Math.ceil(scene.starts.length / SPEED_SAMPLE)) {
      regions.forEach((_, item) => speeds.push(this.speed(frame, item)));
    }
    this.fast = Float32Array.from(speeds).sort()[Math.floor(0.98 * speeds.length)] || 1;
  }

  at(frame, item, axis = 0) {
    if (axis >= this.width) return 0;
    return this.values[(frame * this.regions.length + item) * this.width + axis] / this.scene.steps;
  }

  /** A jump across left-out frames is no movement. */
  speed(frame, item) {
    if (this.scene.stretches[frame - 1] !== this.scene.stretches[frame]) return 0;
    return Math.hypot(...[0, 1, 2].map((axis) => this.at(frame, item, axis) - this.at(frame - 1, item, axis)));
  }

  colour(frame, item, colouring) {
    if (colouring === "region") return REGION_COLOURS[this.regions[item]];
    return speedColour(Math.min(this.speed(frame, item) / this.fast, 1));
  }
}

function speedColour(share) {
  return `hsl(${215 + 145 * share} ${35 + 55 * share}% ${78 - 38 * share}%)`;
}

function cleared(canvas) {
  const pen = canvas.getContext("2d");
  pen.clearRect(0, 0, canvas.width, canvas.height);
  return pen;
}

function drawFace(canvas, points, frame, colouring, degrees) {
  const pen = cleared(canvas);
  const half = canvas.width / 2;
  const angle = points.width === 3 ? (degrees * Math.PI) / 180 : 0;
  const places = points.regions.map((_, item) => {
    const x = points.at(frame, item, 0) * Math.cos(angle) - points.at(frame, item, 2) * Math.sin(angle);
    return [half * (1 + 0.95 * x), half * (1 + 0.95 * points.at(frame, item, 1))];
  });
  pen.strokeStyle = "#c3c8cf";
  pen.lineWidth = 3;
  for (const line of points.scene.lines) {
    pen.beginPath();
    for (const item of line) pen.lineTo(...places[item]);
    pen.stroke();
  }
  places.forEach((place, item) => {
    pen.fillStyle = points.colour(frame, item, colouring);
    pen.beginPath();
    pen.arc(...place, points.regions[item] === "other" ? 3.5 : 8, 0, 2 * Math.PI);
    pen.fill();
  });
}

function drawBars(canvas, shapes, frame, colouring) {
  const pen = cleared(canvas);
  const rows = shapes.regions.length / 2;
  const height = canvas.height / (rows + 1);
  pen.font = "24px system-ui, sans-serif";
  pen.textAlign = "right";
  pen.textBaseline = "middle";
  shapes.scene.blendshapeNames.forEach((name, item) => {
    const x = 290 + (canvas.width / 2) * Math.floor(item / rows);
    const y = height * (1 + (item % rows));
    pen.fillStyle = "#1c2026";
    pen.fillText(name, x - 10, y);
    pen.fillStyle = "#eef0f3";
    pen.fillRect(x, y - 12, 190, 24);
    pen.fillStyle = shapes.colour(frame, item, colouring);
    pen.fillRect(x, y - 12, 190 * Math.max(shapes.at(frame, item), 0), 24);
  });
}

function drawTimeline(canvas, scene, [first, last], frame) {
  const pen = cleared(canvas);
  const scale = canvas.width / scene.ends.at(-1);
  const paint = (i, colour, top, least) => {
    pen.fillStyle = colour;
    const width = Math.max(Math.ceil((scene.ends[i] - scene.starts[i]) * scale) + 1, least);
    pen.fillRect(Math.floor(scene.starts[i] * scale), top, width, canvas.height - 2 * top);
  };
  scene.starts.forEach((_, i) => paint(i, TIMELINE_COLOURS[i < first || i > last ? "trimmed" : "kept"], 10, 1));
  for (const i of scene.filled) paint(i, TIMELINE_COLOURS.filled, 10, 3);
  paint(frame, "#1c202699", 0, 4);
}
