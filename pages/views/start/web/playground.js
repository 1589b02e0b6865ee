// Only the shots and the test go to the server, which fits the real classifiers. All else changes here, at once.

const REACH = 26; // how far from a point, in pixels, a click still means it
const SYMBOLS = [
  r => `m${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`,
  r => `m${-0.9 * r} ${-0.9 * r}h${1.8 * r}v${1.8 * r}h${-1.8 * r}z`,
  r => `m0 ${-1.3 * r}l${1.2 * r} ${2.1 * r}h${-2.4 * r}z`,
];
const CROSS = "m-3.5 -3.5l7 7m0 -7l-7 7";

const percent = value => (value === null ? "–" : `${Math.round(value)} %`);
const unlogged = value => `${Number((10 ** value).toPrecision(3))}`;

/** The mean over the classes that were tested. */
function accuracy(scores = []) {
  const tested = scores.filter(score => score !== null);
  return tested.length ? tested.reduce((sum, score) => sum + score) / tested.length : null;
}

/** Round values on a logarithmic axis: the coarsest series that gives it enough ticks. */
function logAxis(low, high, title) {
  let values;
  for (const series of [[1], [1, 3], [1, 2, 5], [1, 1.5, 2, 3, 5, 7], [1, 1.2, 1.5, 2, 2.5, 3, 3.5, 4, 5, 6, 7, 8, 9]]) {
    values = [];
    for (let power = Math.floor(low); power <= high; power++) {
      values.push(...series.map(each => power + Math.log10(each)).filter(value => value >= low && value <= high));
    }
    if (values.length >= 4) break;
  }
  return { range: [low, high], title, ticks: values.map(value => [value, unlogged(value)]) };
}

function paint(canvas, { grid: [width, height], classes }, regions = "") {
  set(canvas, { width, height });
  const image = new ImageData(width, height);
  const colours = classes.map(({ colour }) => [...colour.match(/\w\w/g).map(pair => parseInt(pair, 16)), 255]);
  for (let cell = 0; cell < regions.length; cell++) {
    const row = height - 1 - Math.floor(cell / width);
    image.data.set(colours[regions[cell]], 4 * (row * width + (cell % width)));
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
}

export default component((root, first) => {
  const find = name => root.querySelector(`.${name}`);
  const plot = find("plot"), home = first.data.home;
  let call = first, data = first.data, shots = new Set(data.choice.shots);
  let test = data.choice.test, classifier = 0, current = data.typical[0], places = [];

  function drawPlot() {
    const [[left, bottom], [right, top]] = data.bounds, { regions, named } = data.classifiers[classifier];
    const { x, y, box } = axes(
      plot,
      logAxis(left, right, `Loudness (RMS${data.unit ? `, in ${data.unit}` : ""})`),
      logAxis(bottom, top, "Spikiness (kurtosis)"),
    );
    paint(find("regions"), data, regions);
    const size = `width:${box.right - box.left}px;height:${box.bottom - box.top}px`;
    find("regions").style.cssText = `left:${box.left}px;top:${box.top}px;${size}`;

    const placed = ({ points }) => points.map(([across, up]) => [x(across), y(up)]);
    const [below, tested, above] = [0, 1, 2].map(() => add(plot, "g"));
    const point = (layer, [across, up], label, role) => {
      const symbol = role === "mistake" ? CROSS : SYMBOLS[label](role === "shot" ? 8 : 4.2);
      const style = `--colour:${data.classes[label].colour}`;
      return add(layer, "path", { class: `window ${role}`, d: `M${across} ${up}${symbol}`, style });
    };
    const verdict = (label, at) => (!named || named[at] === label ? "" : "mistake"), elsewhere = data.choice.test > 0;
    places = placed(home);
    home.labels.forEach((label, at) => {
      const [loudness, spikiness] = home.points[at].map(unlogged), shot = shots.has(at);
      const role = shot ? "shot" : elsewhere ? "resting" : verdict(label, at);
      set(point(shot ? above : below, places[at], label, role), {
        id: `window-${at}`,
        role: "option",
        "aria-selected": shot,
        "aria-label": `${data.classes[label].name}, loudness ${loudness}, spikiness ${spikiness}`,
      });
    });
    if (elsewhere) {
      const { labels } = data.tested;
      placed(data.tested).forEach((place, at) => point(tested, place, labels[at], verdict(labels[at], at)));
    }
    add(plot, "circle", { class: "cursor", r: 13 });
    moveTo(current);
  }

  function drawScores() {
    const { title, about, scores } = data.classifiers[classifier];
    data.classifiers.forEach((each, at) => {
      paint(cards[at].querySelector("canvas"), data, each.regions);
      cards[at].querySelector("b").textContent = percent(accuracy(each.scores));
    });
    find("meaning").textContent = shots.size ? `${title} is ${about}.` : "There are no shots yet: click a point.";
    find("about").textContent = data.about;
    const rows = find("classes tbody");
    rows.replaceChildren();
    data.classes.forEach(({ name, colour }, label) => {
      const row = add(rows, "tr"), cell = add(row, "td");
      const symbol = cell.appendChild(document.createElementNS(plot.namespaceURI, "svg"));
      add(symbol, "path", { d: `M7 7${SYMBOLS[label](5)}`, fill: colour });
      cell.append(name);
      add(row, "td", {}, `${[...shots].filter(at => home.labels[at] === label).length}`);
      add(row, "td", {}, percent(scores?.[label] ?? null));
    });
  }

  function draw() {
    const answered = data.choice.shots.length === shots.size && data.choice.shots.every(at => shots.has(at));
    root.classList.toggle("waiting", !answered || data.choice.test !== test);
    drawPlot();
    drawScores();
  }

  function moveTo(at) {
    current = at;
    set(find("cursor"), { cx: places[at][0], cy: places[at][1] });
    set(plot, { "aria-activedescendant": `window-${at}` });
  }

  function teach(chosenShots, chosenTest = test) {
    shots = new Set(chosenShots);
    test = chosenTest;
    call.setStateValue("choice", { shots: [...shots], test });
    draw();
  }

  const toggle = () => teach(shots.has(current) ? [...shots].filter(at => at !== current) : [...shots, current]);

  /** Moves to the nearest point, if one is in reach. A shot is larger, and covers the points beneath it. */
  function pointAt(event) {
    const { left, top } = plot.getBoundingClientRect();
    const distances = places.map(([across, up], at) => {
      const distance = Math.hypot(left + across - event.clientX, top + up - event.clientY);
      return shots.has(at) && distance < 9 ? distance - 9 : distance;
    });
    const nearest = Math.min(...distances);
    if (nearest < REACH) moveTo(distances.indexOf(nearest));
    return plot.classList.toggle("pointing", nearest < REACH);
  }

  plot.onpointermove = pointAt;
  plot.onpointerleave = () => plot.classList.remove("pointing");
  plot.onclick = event => pointAt(event) && toggle();
  plot.onkeydown = event => {
    // A class's windows lie together, from the quietest to the loudest.
    const { labels } = home, label = labels[current], count = data.classes.length;
    const start = labels.indexOf(label), end = labels.lastIndexOf(label);
    const act = {
      ArrowLeft: () => moveTo(Math.max(start, current - 1)),
      ArrowRight: () => moveTo(Math.min(end, current + 1)),
      ArrowUp: () => moveTo(data.typical[(label + count - 1) % count]),
      ArrowDown: () => moveTo(data.typical[(label + 1) % count]),
      Home: () => moveTo(start),
      End: () => moveTo(end),
      Enter: toggle,
      " ": toggle,
    }[event.key];
    if (act && !event.altKey && !event.metaKey) {
      event.preventDefault();
      act();
    }
  };
  find("odd").onclick = () => teach(data.odd);
  find("typical").onclick = () => teach(data.typical);

  for (const name of ["tests", "classifiers"]) find(name).replaceChildren();
  data.tests.forEach((title, at) => radio(find("tests"), title, at === test, () => teach(shots, at)));
  const cards = data.classifiers.map(({ title }, at) => {
    const card = radio(find("classifiers"), title, !at, () => draw((classifier = at)));
    add(card, "b");
    add(card, "canvas");
    return card;
  });
  find("badge").textContent = data.origin;
  find("badge").classList.toggle("simulated", data.simulated);

  const resized = new ResizeObserver(drawPlot);
  resized.observe(find("map"));
  return {
    update(latest) {
      call = latest;
      data = latest.data;
      draw();
    },
    stop: () => resized.disconnect(),
  };
});
