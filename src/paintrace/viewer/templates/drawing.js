const REGION_COLOURS = { ...PALETTE.regions, other: "#aab0b8" };
const INK = "#1c2026";
const CANVAS_SIDE = 1000; // pixels along the longer side of the face's canvas

function speedColour(share) {
  return `hsl(${215 + 145 * share} ${35 + 55 * share}% ${78 - 38 * share}%)`;
}

function colourOf(series, frame, item, colouring) {
  if (colouring === "region") return REGION_COLOURS[series.regions[item]];
  return speedColour(Math.min(series.speed(frame, item) / series.fast, 1));
}

function legendOf(scene, colouring) {
  if (colouring === "speed") return { still: speedColour(0), fastest: speedColour(1) };
  const shown = new Set([...(scene.face?.regions ?? []), ...(scene.bars?.regions ?? [])]);
  return Object.fromEntries(Object.entries(REGION_COLOURS).filter(([region]) => shown.has(region)));
}

function cleared(canvas) {
  const pen = canvas.getContext("2d");
  pen.clearRect(0, 0, canvas.width, canvas.height);
  return pen;
}

function drawFace(canvas, face, frame, colouring, degrees) {
  const pen = cleared(canvas);
  if (frame === null) return;
  const angle = face.width === 3 ? (degrees * Math.PI) / 180 : 0;
  const places = face.regions.map((_, item) => {
    const x = face.at(frame, item, 0) * Math.cos(angle) - face.at(frame, item, 2) * Math.sin(angle);
    const y = face.at(frame, item, 1);
    return [(canvas.width + CANVAS_SIDE * x) / 2, (canvas.height + CANVAS_SIDE * y) / 2];
  });
  // Dots follow the face's size, so that they do not hide a small face in a picture.
  const heights = places.map(([, y]) => y);
  const radius = Math.max((Math.max(...heights) - Math.min(...heights)) / 90, 3);
  pen.strokeStyle = "#c3c8cf";
  pen.lineWidth = 0.4 * radius;
  for (const line of face.lines) {
    pen.beginPath();
    for (const item of line) pen.lineTo(...places[item]);
    pen.stroke();
  }
  // A dark rim keeps a dot visible on skin of any colour.
  Object.assign(pen, { strokeStyle: INK, lineWidth: 0.2 * radius });
  places.forEach((place, item) => {
    const inRegion = face.regions[item] !== "other";
    pen.fillStyle = colourOf(face, frame, item, colouring);
    pen.beginPath();
    pen.arc(...place, inRegion ? radius : 0.4 * radius, 0, 2 * Math.PI);
    pen.fill();
    if (inRegion) pen.stroke();
  });
}

function drawBars(canvas, bars, frame, colouring) {
  const pen = cleared(canvas);
  const [nameWidth, barWidth, barHeight] = [340, 145, 24];
  const rows = Math.ceil(bars.names.length / 2);
  pen.font = "28px system-ui, sans-serif";
  pen.textAlign = "right";
  pen.textBaseline = "middle";
  bars.names.forEach((name, item) => {
    const x = nameWidth + (canvas.width / 2) * Math.floor(item / rows);
    const y = (canvas.height * (1 + (item % rows))) / (rows + 1);
    pen.fillStyle = INK;
    pen.fillText(name, x - 10, y);
    pen.fillStyle = "#eef0f3";
    pen.fillRect(x, y - barHeight / 2, barWidth, barHeight);
    if (frame === null) return;
    pen.fillStyle = colourOf(bars, frame, item, colouring);
    pen.fillRect(x, y - barHeight / 2, barWidth * Math.max(bars.at(frame, item), 0), barHeight);
  });
}
