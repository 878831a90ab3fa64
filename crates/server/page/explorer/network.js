// The network around a position: a column for each ply, and a line for each move.

import { picture, s } from "../dom.js";
import { LETTER } from "../words.js";
import { LABEL_HEIGHT, labelWidth, Room, shortName } from "./labels.js";
import { outcomeOf, positionWords, SIGN } from "./marks.js";

/** @import { NetworkNode, Pair, Verdict } from "../types.js" */

/** @typedef {{x: number, y: number, depth: number}} Point */

const [DOWN, MARGIN] = [114, 14];
const [WIDTH, HEIGHT] = [96, 72];

/** What fits in the box of a position that has no board, and in a player's name under it. */
const [MAX_LINES, MAX_LETTERS, MAX_NAME] = [5, 16, 10];

/** The room between two lines that run back under the picture. */
const LANE = 22;

/**
 * @param {NetworkNode[]} nodes
 * @param {number} across the distance between columns
 */
function arrange(nodes, across) {
  const deepest = Math.max(...nodes.map((node) => node.line.length));
  /** @type {Point[]} */
  const points = [];
  const columns = Array.from({ length: deepest + 1 }, (_, depth) =>
    [...nodes.keys()].filter((n) => nodes[n].line.length === depth),
  );
  const rows = Math.max(...columns.map((column) => column.length));
  columns.forEach((column, depth) => {
    // Each position stands as near as it can to those that lead to it.
    const pull = (/** @type {number} */ n) => {
      const parents = (columns[depth - 1] ?? []).filter((p) =>
        nodes[p].moves.some((m) => m[1] === n),
      );
      return parents.reduce((sum, p) => sum + points[p].y, 0) / Math.max(1, parents.length);
    };
    column.sort((a, b) => pull(a) - pull(b));
    column.forEach((n, row) => {
      const y = MARGIN + HEIGHT / 2 + DOWN * (row + (rows - column.length) / 2);
      points[n] = { x: 3 * MARGIN + WIDTH / 2 + across * depth, y, depth };
    });
  });
  return { points, width: 7 * MARGIN + WIDTH + across * deepest, height: MARGIN + DOWN * rows };
}

/**
 * @param {NetworkNode[]} nodes
 * @param {number} from
 * @param {number} to
 */
function reaches(nodes, from, to) {
  const seen = new Set([from]);
  for (const n of seen) nodes[n].moves.forEach(([, next]) => seen.add(next));
  return seen.has(to);
}

/**
 * What a move does for the player who makes it.
 * @param {NetworkNode} from
 * @param {NetworkNode} to
 * @returns {Verdict["outcome"]}
 */
function effect(from, { mover, verdict }) {
  const outcome = outcomeOf(verdict);
  if (mover === from.mover || outcome === "draw" || outcome === "unknown") return outcome;
  return outcome === "win" ? "loss" : "win";
}

/**
 * The path of a move to the next ply, and the places for its label, the best first.
 * @param {Point} from
 * @param {Point} to
 */
function onward(from, to) {
  const [start, end] = [from.x + WIDTH / 2, to.x - WIDTH / 2 - 7];
  const middle = (start + end) / 2;
  const d = `M${start} ${from.y}C${middle} ${from.y} ${middle} ${to.y} ${end} ${to.y}`;
  const along = (/** @type {number} */ t) => ({
    x: start + (end - start) * (1.5 * t * (1 - t) + t ** 3),
    y: from.y + (to.y - from.y) * t * t * (3 - 2 * t),
  });
  return { d, places: [0.64, 0.56, 0.5, 0.44, 0.36, 0.72, 0.28].map(along) };
}

/**
 * The same for any other move. It runs under the picture, in a lane of its own.
 * @param {Point} from
 * @param {Point} to
 * @param {number} foot of the picture
 * @param {number} lane
 */
function backward(from, to, foot, lane) {
  const [start, end] = [from.x + WIDTH / 2, to.x - WIDTH / 2 - 7];
  const [y, aside] = [foot + LANE * lane, 2 + 7 * (lane % 4)];
  const down = `M${start} ${from.y + 14}h${aside}q8 0 8 8V${y - 8}q0 8 -8 8`;
  const up = `H${end - aside / 2}q-8 0 -8 -8V${to.y + 8}q0 -8 8 -8H${end}`;
  return { d: down + up, places: [{ x: (start + end) / 2, y }] };
}

/**
 * @param {string} text
 * @param {Verdict["outcome"]} outcome
 * @param {string} title
 * @param {{x: number, y: number}} at
 */
function drawLabel(text, outcome, title, { x, y }) {
  const [width, height] = [labelWidth(text), LABEL_HEIGHT];
  return s(
    "g",
    { class: `label ${outcome}`, transform: `translate(${x} ${y})` },
    s("title", {}, title),
    s("rect", { x: -width / 2, y: -height / 2, width, height, rx: height / 2 }),
    s("text", { y: 4 }, text),
  );
}

/**
 * The facts or the words of a position that has no board.
 * @param {Element} plate
 * @returns {string[]}
 */
function factsOf(plate) {
  return plate.getAttribute("aria-label")?.match(/\([^()]*\)|[^\s()]+/g) ?? [];
}

/**
 * A position's board. If it has none, then its text, or as much as fits of what is new in it.
 * @param {NetworkNode} node
 * @param {NetworkNode} here
 */
function portrait(node, here) {
  const inside = { x: 4 - WIDTH / 2, y: 4 - HEIGHT / 2, width: WIDTH - 8, height: HEIGHT - 8 };
  const drawn = picture(node.svg, inside);
  if (!drawn.classList.contains("plate")) return [drawn];
  const [all, old] = [factsOf(drawn), factsOf(picture(here.svg))];
  const fresh = all.filter((fact) => !old.includes(fact));
  const facts = all.length > MAX_LINES && fresh.length > 0 ? fresh : all;
  const lines = facts.length > MAX_LINES ? [...facts.slice(0, MAX_LINES - 1), "…"] : facts;
  return lines.map((line, n) => {
    const letters = [...line];
    const text =
      letters.length > MAX_LETTERS ? `…${letters.slice(1 - MAX_LETTERS).join("")}` : line;
    return s("text", { class: "fact", y: 12.5 * (n - (lines.length - 1) / 2) + 3.5 }, text);
  });
}

/**
 * @param {NetworkNode} node
 * @param {Point} point
 * @param {Element[]} inside
 * @param {Pair<string>} names
 * @param {(line: string[]) => unknown} play
 */
function drawNode(node, { x, y }, inside, names, play) {
  const [words, isHere] = [positionWords(node.verdict, node.mover, names), node.line.length === 0];
  const go = () => isHere || play(node.line);
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    go();
  };
  const turn = node.leaf ? "" : `${names[node.mover]} to move`;
  const label = `${isHere ? "Here" : `After ${node.line.join(" ")}`}: ${words}`;
  const box = { x: -WIDTH / 2, y: -HEIGHT / 2, width: WIDTH, height: HEIGHT };
  return s(
    "g",
    {
      class: isHere ? "node here" : "node",
      transform: `translate(${x} ${y})`,
      ...(isHere
        ? {}
        : { role: "button", tabindex: 0, "aria-label": label, onclick: go, onkeydown }),
    },
    s("title", {}, label),
    s("rect", { ...box, rx: 8 }),
    inside,
    s("text", { y: HEIGHT / 2 + 14 }, words.replace(/ pl(y|ies)$/, "")),
    s(
      "text",
      { y: HEIGHT / 2 + 27, class: "faint" },
      turn,
      node.hidden > 0 && ` · +${node.hidden}`,
    ),
  );
}

/**
 * @param {NetworkNode[]} nodes the first is the position on the board
 * @param {Pair<string>} players
 * @param {(line: string[]) => unknown} play
 */
export function networkPicture(nodes, players, play) {
  const names = Object.values(players).some((name) => name.length > MAX_NAME) ? LETTER : players;
  const short = nodes.map(({ moves }) => {
    const all = moves.map(([name]) => name);
    return new Map(all.map((name) => [name, shortName(name, all)]));
  });
  const widest = Math.max(0, ...short.flatMap((names) => [...names.values()]).map(labelWidth));
  const { points, width, height } = arrange(nodes, WIDTH + Math.max(104, widest + 76));
  const room = new Room();
  /** @type {Record<"loops" | "lines" | "labels", SVGElement[]>} */
  const { loops, lines, labels } = { loops: [], lines: [], labels: [] };
  let lanes = 0;
  nodes.forEach((node, from) => {
    for (const to of new Set(node.moves.map((move) => move[1]))) {
      const moves = node.moves.filter((move) => move[1] === to).map((move) => move[0]);
      const isOnward = points[to].depth === points[from].depth + 1;
      const { d, places } = isOnward
        ? onward(points[from], points[to])
        : backward(points[from], points[to], height, lanes++);
      const [outcome, isLoop] = [effect(node, nodes[to]), reaches(nodes, to, from)];
      const head = `M${points[to].x - WIDTH / 2} ${points[to].y}l-9 -4.5v9z`;
      const [title, more] = [moves.join(", "), moves.length > 1 ? " …" : ""];
      if (isLoop) loops.push(s("path", { class: "loop", d }));
      lines.push(s("path", { class: `line ${outcome}`, d }, s("title", {}, title)));
      lines.push(s("path", { class: `head ${outcome}`, d: head }));
      const text = `${short[from].get(moves[0])}${more} ${SIGN[outcome]}${isLoop ? " ↺" : ""}`;
      // A move that finds no room for its label is named when the pointer rests on its line.
      const at = room.take(places, labelWidth(text));
      if (at) labels.push(drawLabel(text, outcome, title, at));
    }
  });
  const size = { width, height: height + LANE * lanes };
  const whole = s(
    "svg",
    { class: "network", viewBox: `0 0 ${size.width} ${size.height}`, ...size },
    loops,
    lines,
    labels,
    nodes.map((node, n) => drawNode(node, points[n], portrait(node, nodes[0]), names, play)),
  );
  whole.style.minWidth = `${0.85 * width}px`;
  return whole;
}
