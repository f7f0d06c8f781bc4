const SKIP_SECONDS = 5;
const LONGEST_STEP = 0.25;  // seconds; a hidden tab waits
const SPACE = 32;
const [main, grounds, shapes, screen, subtitle, controls, button, slider, clock] =
  ["main", "canvas", "#shapes", "pre", "#caption", "nav", "button", "input", "time"].map(name => document.querySelector(name));

// A frame holds deflated planes. Unless it is a key frame, they are to be added to those of the frame before.
function play(records, end) {
  const frames = records.map(([time, cols, rows, key, packed, caption, glyphBytes = 1]) =>
    ({ time, cols, rows, key, packed, caption, glyphBytes }));
  let paused = false, dragging = false, position = 0, shown = -1, cells;

  async function advanceTo(index) {
    let first = index;
    while (!frames[first].key && first !== shown + 1) first--;
    const changes = await Promise.all(frames.slice(first, index + 1).map(frame => inflate(frame.packed)));
    if (frames[first].key) cells = changes.shift();
    for (const change of changes) for (let at = 0; at < cells.length; at++) cells[at] += change[at];
    show(frames[shown = index], cells);
  }

  async function run() {
    let before = performance.now();
    do {
      const index = indexAt(frames, position);
      if (index !== shown) await advanceTo(index);
      slider.value = position;
      setText(button, paused ? "Play" : "Pause");
      setText(clock, slider.ariaValueText = `${clockTime(position)} / ${clockTime(end)}`);
      await new Promise(requestAnimationFrame);
      const now = performance.now();
      if (!paused && !dragging) position += Math.min((now - before) / 1000, LONGEST_STEP);
      if (position > end) position = 0;
      before = now;
    } while (frames.length > 1);
  }

  const toggle = () => { paused = !paused; };
  const seek = time => { position = Math.max(0, Math.min(time, end)); };
  const step = by => { paused = true; seek(frames[indexAt(frames, position) + by]?.time ?? position); };
  const skip = Math.min(SKIP_SECONDS, end / 10);
  const keys = {
    " ": toggle,
    ArrowLeft: () => seek(position - skip),
    ArrowRight: () => seek(position + skip),
    Home: () => seek(0),
    End: () => { paused = true; seek(end); },
    ",": () => step(-1),
    ".": () => step(1),
  };
  onresize = () => cells && show(frames[shown], cells);
  onkeydown = event => {
    if (!(event.key in keys) || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === " " && event.target === button) return;  // which clicks it
    event.preventDefault();
    keys[event.key]();
  };
  main.onclick = button.onclick = toggle;
  slider.oninput = () => seek(slider.valueAsNumber);
  slider.onpointerdown = () => { dragging = true; };
  onpointerup = onpointercancel = () => { dragging = false; };
  slider.max = end;
  controls.hidden = frames.length < 2;
  run();
}

function indexAt(frames, time) {
  let low = 0, high = frames.length;
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (frames[middle].time <= time) low = middle; else high = middle;
  }
  return low;
}

async function inflate(packed) {
  const bytes = Uint8Array.from(atob(packed), char => char.charCodeAt(0));
  const inflated = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(inflated).arrayBuffer());
}

function show({ cols, rows, caption, glyphBytes }, cells) {
  const size = cols * rows;
  const planes = Array.from({ length: cells.length / size }, (_, index) => cells.subarray(index * size, (index + 1) * size));
  main.style.cssText = `--cols: ${cols}; --rows: ${rows}`;
  const bytes = planes.splice(0, glyphBytes);
  const glyphs = Uint32Array.from(bytes[0], (_, at) => bytes.reduceRight((code, plane) => code << 8 | plane[at], 0));
  showText(cols, rows, glyphs, planes);
  showGrounds(cols, rows, planes.slice(3));
  showShapes(cols, rows, glyphs, planes);
  showCaption(caption);
}

let shownLines = [], shownCaption = "";

function showText(cols, rows, glyphs, [red, green, blue]) {
  if (shownLines.length !== rows) {
    shownLines = Array(rows);
    screen.replaceChildren(...Array.from(shownLines, () => document.createElement("div")));
  }
  for (let row = 0; row < rows; row++) {
    let line = "<span>", ink;
    for (let at = row * cols; at < (row + 1) * cols; at++) {
      const colour = glyphs[at] in SHAPES ? "0 0 0 / 0" : `${red[at]} ${green[at]} ${blue[at]}`;
      if (glyphs[at] !== SPACE && colour !== ink) line += `</span><span style="color: rgb(${ink = colour})">`;
      line += `&#${glyphs[at]};`;
    }
    if (line !== shownLines[row]) screen.children[row].innerHTML = shownLines[row] = line;
  }
}

// One pixel a cell, stretched under the text, leaves no seams between rows.
function showGrounds(cols, rows, channels) {
  grounds.hidden = !channels.length;
  if (grounds.hidden) return;
  const image = new ImageData(grounds.width = cols, grounds.height = rows);
  image.data.fill(255);
  channels.forEach((plane, channel) => plane.forEach((level, at) => { image.data[4 * at + channel] = level; }));
  grounds.getContext("2d").putImageData(image, 0, 0);
}

// A font's blocks and braille would leave seams, or be missing. Their text stays, unseen, so that it can be selected.
function showShapes(cols, rows, glyphs, [red, green, blue]) {
  shapes.hidden = !glyphs.some(glyph => glyph in SHAPES);
  if (shapes.hidden) return;
  const width = shapes.width = Math.round(main.clientWidth * devicePixelRatio);
  const height = shapes.height = Math.round(main.clientHeight * devicePixelRatio);
  const context = shapes.getContext("2d");
  glyphs.forEach((glyph, at) => {
    const x = share => Math.round((at % cols + share) * width / cols);
    const y = share => Math.round((Math.floor(at / cols) + share) * height / rows);
    context.fillStyle = `rgb(${red[at]} ${green[at]} ${blue[at]})`;
    for (const [left, top, right, bottom] of SHAPES[glyph] ?? []) context.fillRect(x(left), y(top), x(right) - x(left), y(bottom) - y(top));
  });
}

function showCaption(caption) {
  if (caption === shownCaption) return;
  const lines = (shownCaption = caption).split("\n").filter(Boolean);
  subtitle.replaceChildren(...lines.map(textContent => Object.assign(document.createElement("span"), { textContent, dir: "auto" })));
}

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function clockTime(seconds) {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}
