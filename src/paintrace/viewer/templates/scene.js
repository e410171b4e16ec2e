const SPEED_SAMPLE = 100; // frames that the colour scale is taken from
const SAME_TIME = 0.001; // seconds; timestamps are rounded

/** The index of the last of these rising times that is not after `time`, or 0 if all are. */
function indexAt(times, time) {
  let [low, high] = [0, times.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (times[middle] <= time + SAME_TIME) low = middle;
    else high = middle - 1;
  }
  return low;
}

function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** A value for each axis of each point, or for each bar, in every frame. Its fields are those of drawn.py's Series. */
class Series {
  constructor({ packed, ...fields }, stretches) {
    Object.assign(this, fields, { stretches, values: new Int16Array(bytesOf(packed).buffer) });
    const speeds = [];
    for (let frame = 0; frame < stretches.length; frame += Math.ceil(stretches.length / SPEED_SAMPLE)) {
      this.regions.forEach((_, item) => speeds.push(this.speed(frame, item)));
    }
    this.fast = Float32Array.from(speeds).sort()[Math.floor(0.98 * speeds.length)] || 1;
  }

  at(frame, item, axis = 0) {
    if (axis >= this.width) return 0;
    return this.values[(frame * this.regions.length + item) * this.width + axis] / this.steps;
  }

  /** A jump across left-out frames is no movement. */
  speed(frame, item) {
    if (frame === 0 || this.stretches[frame - 1] !== this.stretches[frame]) return 0;
    return Math.hypot(...[0, 1, 2].map((axis) => this.at(frame, item, axis) - this.at(frame - 1, item, axis)));
  }
}

/** One recording and its marks. Its fields are those of scene.py's Scene. */
class Scene {
  constructor(fields) {
    Object.assign(this, fields);
    if (fields.face) this.face = new Series(fields.face, this.stretches);
    if (fields.bars) this.bars = new Series(fields.bars, this.stretches);
    this.filled = new Set(fields.filled);
    this.savedMarks = this.marks;
    this.lastFrame = this.starts.length - 1;
    // A video may go on after the face was last seen.
    this.duration = Math.max(this.ends.at(-1), this.pictures?.times.at(-1) ?? 0);
  }

  /** The frame that lasts through this time, or null where frames were left out. */
  frameAt(time) {
    const frame = indexAt(this.starts, time);
    if (time + SAME_TIME < this.starts[frame]) return null;
    const followedAtOnce = frame < this.lastFrame && this.stretches[frame + 1] === this.stretches[frame];
    return followedAtOnce || time < this.ends[frame] ? frame : null;
  }

  /** As `frameAt`, but in a gap the frame that ends it. */
  frameFrom(time) {
    if (time < this.starts[0]) return 0;
    return this.frameAt(time) ?? Math.min(indexAt(this.starts, time) + 1, this.lastFrame);
  }

  /** As `frameAt`, but in a gap the frame before it. */
  frameUpTo(time) {
    return indexAt(this.starts, time);
  }

  /** What clip.json holds. */
  get clip() {
    const [first, last] = this.marks;
    return { start: this.starts[first], end: this.ends[last] };
  }

  get unsaved() {
    return this.marks.some((mark, i) => mark !== this.savedMarks[i]);
  }
}
