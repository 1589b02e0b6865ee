// The drawing and the waveform are both functions of one time, so they cannot drift apart.

const PITCH = 98, OUTSIDE = 148, BORE = 54; // radii in the drawing
const SHOWN_SECONDS = 0.05, FLASH_SECONDS = 0.0035, FRAME_MILLISECONDS = 28, VOLUME = 0.4;
const SLOWER = [300, 100, 50, 20, 10];

/** Draws the bearing with its pit, and gives a function that turns it to a time. Angles count from the bottom. */
function drawBearing(svg, scene, state) {
  svg.replaceChildren();
  const ball = PITCH * scene.ballRatio, outer = PITCH + ball, inner = PITCH - ball;
  const turned = turns => `rotate(${360 * (turns % 1)})`;
  const curved = (parent, id, radius, text) => {
    add(parent, "path", { id, d: `M${-radius} 0A${radius} ${radius} 0 0 1 ${radius} 0`, fill: "none" });
    add(add(parent, "text"), "textPath", { href: `#${id}`, startOffset: "50%" }, text);
  };
  add(svg, "rect", { class: "sensor", x: -13, y: -OUTSIDE - 22, width: 26, height: 26, rx: 4 });
  add(svg, "text", { class: "start", x: 20, y: -OUTSIDE - 8 }, "sensor");
  add(svg, "circle", { class: "steel", r: OUTSIDE });
  add(svg, "circle", { class: "gap", r: outer });
  curved(svg, "outer-name", (outer + OUTSIDE) / 2 - 4, "outer race, fixed");
  add(svg, "circle", { class: "cage", r: PITCH });

  const shaft = add(svg, "g", { class: "turning" });
  add(shaft, "circle", { class: "steel", r: inner });
  add(shaft, "circle", { class: "shaft", r: BORE });
  curved(shaft, "inner-name", (inner + BORE) / 2 - 4, "inner race, turning");
  add(svg, "text", { y: -12 }, "load");
  add(svg, "path", { class: "load", d: "M0 -2V28m-7 -8l7 8l7 -8" });

  const balls = Array.from({ length: scene.balls }, () => add(svg, "g", { class: "ball" }));
  for (const each of balls) {
    add(each, "circle", { class: "body", r: ball });
    add(each, "line", { y1: -ball * 0.55, y2: ball * 0.55 });
  }
  const onShaft = add(svg, "g"); // above the balls, so that they never hide the pit
  const [holder, radius] = { outer: [svg, outer], inner: [onShaft, inner], ball: [balls[0], ball] }[state.part] ?? [];
  const flash = holder && add(holder, "circle", { class: "flash", cy: radius });
  if (holder) add(holder, "circle", { class: "pit", cy: radius, r: 6.5 });

  return (time, sinceImpact) => {
    for (const group of [shaft, onShaft]) set(group, { transform: turned(scene.shaft * time) });
    balls.forEach((each, number) => {
      const place = turned(scene.cage * time + number / scene.balls);
      set(each, { transform: `${place} translate(0 ${PITCH}) ${turned(scene.spin * time)}` });
    });
    const age = Math.min(sinceImpact / FLASH_SECONDS, 1);
    if (flash) set(flash, { r: 11 + 20 * age, opacity: 1 - age });
  };
}

/** Draws the axes, and gives a function that shows the signal up to a time. */
function drawWaveform(svg, scene, state) {
  const ticks = [50, 40, 30, 20, 10, 0].map(ago => [-ago / 1000, ago ? `−${ago}` : "now"]);
  const { x, y, box } = axes(
    svg,
    { range: [-SHOWN_SECONDS, 0], ticks, title: "Time (milliseconds)" },
    { range: [-1, 1], ticks: [[-1, "−1"], [0, "0"], [1, "1"]], title: "Acceleration (g)" },
  );
  const trace = add(svg, "path", { class: "trace" }), marks = add(svg, "path", { class: "marks" });
  const pen = add(svg, "circle", { class: "pen", cx: box.right, r: 3.5 });
  return time => {
    const points = [], last = Math.floor(time * scene.rate);
    for (let at = Math.ceil((time - SHOWN_SECONDS) * scene.rate); at <= last; at++) {
      points.push(`${x(at / scene.rate - time).toFixed(1)} ${y(state.signal[at]).toFixed(1)}`);
    }
    const shown = state.impacts.filter(at => at <= time && at > time - SHOWN_SECONDS);
    set(trace, { d: `M${points.join("L")}` });
    set(marks, { d: shown.map(at => `M${x(at - time).toFixed(1)} ${box.top - 2}l-4 -7h8z`).join("") });
    set(pen, { cy: y(state.signal[last]) });
  };
}

function drawSpectrum(svg, scene, state) {
  const numbered = values => values.map(value => [value, `${value}`]);
  const { x, y } = axes(
    svg,
    { range: [0, scene.topHertz], ticks: numbered([0, 100, 200, 300, 400, 500]), title: "Repeats per second (Hz)" },
    { range: [0, 140], ticks: numbered([0, 50, 100]), title: "Strength (%)" },
  );
  const step = scene.topHertz / state.spectrum.length;
  const points = state.spectrum.map((depth, at) => `${x(at * step).toFixed(1)} ${y(depth).toFixed(1)}`);
  add(svg, "path", { class: "trace", d: `M${points.join("L")}` });
  for (let multiple = 1; state.hertz && multiple * state.hertz < scene.topHertz; multiple++) {
    const hertz = multiple * state.hertz, height = y(state.spectrum[Math.round(hertz / step)]);
    const name = multiple > 1 ? `× ${multiple}` : `${Math.round(hertz)} Hz`;
    add(svg, "text", { class: "harmonic", x: x(hertz), y: height - 6 }, name);
  }
}

/** Gives a function that loops a signal, or with none falls silent. */
function loudspeaker(rate) {
  let context, source;
  return signal => {
    source?.stop();
    source = null;
    if (!signal) {
      context?.close();
      context = null;
      return;
    }
    context ??= new AudioContext();
    const buffer = new AudioBuffer({ length: signal.length, sampleRate: rate });
    buffer.copyToChannel(signal.map(sample => VOLUME * sample), 0);
    source = new AudioBufferSourceNode(context, { buffer, loop: true });
    source.connect(context.destination);
    source.start();
  };
}

export default component((root, { data: scene }) => {
  const find = name => root.querySelector(`.${name}`);
  const states = scene.states.map(state => {
    const counts = Int8Array.from(atob(state.samples), letter => letter.charCodeAt(0));
    return { ...state, signal: Float32Array.from(counts, count => count / scene.countsPerG) };
  });
  const calm = matchMedia("(prefers-reduced-motion: reduce)"), sound = loudspeaker(scene.rate);
  const lastTime = (states[0].signal.length - 1) / scene.rate;
  let state = states[1], time = state.impacts.find(at => at > SHOWN_SECONDS) + FLASH_SECONDS / 4;
  let playing, listening = false, inView = true, frame, turn, scroll;

  function show() {
    turn(time, time - (state.impacts.findLast(at => at <= time) ?? -Infinity));
    scroll(time);
  }

  function draw() {
    turn = drawBearing(find("drawing"), scene, state);
    scroll = drawWaveform(find("waveform"), scene, state);
    drawSpectrum(find("spectrum"), scene, state);
    show();
  }

  function choose(chosen) {
    state = chosen;
    const rate = state.hertz ? `${Math.round(state.hertz)} impacts a second` : "No impacts";
    root.style.setProperty("--colour", state.colour);
    find("story").textContent = state.story;
    find("rate b").textContent = rate;
    const perTurn = (state.hertz / scene.shaft).toFixed(2);
    find("rate span").textContent = state.hertz ? `${perTurn} per turn of the shaft, known as ${state.rateName}` : "";
    find("step").disabled = !state.hertz;
    for (const name of ["drawing", "waveform", "spectrum"]) {
      set(find(name), { "aria-label": `${state.title}, the bearing's ${name}. ${rate}.` });
    }
    if (listening) sound(state.signal);
    draw();
  }

  function play(on) {
    playing = on;
    find("pause").textContent = playing ? "Pause" : "Play";
    cancelAnimationFrame(frame);
    let drawnAt;
    const tick = now => {
      drawnAt ??= now;
      if (now - drawnAt >= FRAME_MILLISECONDS) {
        // A hidden tab gets no frames, and should carry on from where it was.
        time += Math.min(now - drawnAt, 200) / 1000 / SLOWER[find("speed").value];
        if (time > lastTime) time = SHOWN_SECONDS;
        drawnAt = now;
        show();
      }
      frame = requestAnimationFrame(tick);
    };
    if (playing && inView) frame = requestAnimationFrame(tick);
  }

  find("parts").replaceChildren();
  for (const each of states) {
    radio(find("parts"), each.title, each === state, () => choose(each)).style.setProperty("--colour", each.colour);
  }
  find("about").textContent = `This is ${scene.about}, with its true proportions and speeds.`;
  find("pause").onclick = () => play(!playing);
  find("step").onclick = () => {
    play(false);
    time = state.impacts.find(at => at > time && at < lastTime) ?? state.impacts.find(at => at > SHOWN_SECONDS);
    show();
  };
  find("listen").onclick = () => {
    listening = !listening;
    set(find("listen"), { "aria-pressed": listening });
    sound(listening && state.signal);
  };
  find("speed").oninput = () => {
    const words = `${SLOWER[find("speed").value]} times slower`;
    find("slowed").textContent = `Shown ${words}`;
    set(find("speed"), { "aria-valuetext": words });
  };
  find("speed").oninput();
  calm.onchange = () => play(!calm.matches);
  choose(state);
  play(!calm.matches);

  const resized = new ResizeObserver(draw);
  const seen = new IntersectionObserver(changes => {
    inView = changes.at(-1).isIntersecting;
    play(playing);
  });
  for (const observer of [resized, seen]) observer.observe(find("stage"));
  return {
    stop() {
      play(false);
      sound(null);
      calm.onchange = null;
      for (const observer of [resized, seen]) observer.disconnect();
    },
  };
});
