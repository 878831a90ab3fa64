// The network around a position: a column for each ply, and a line for each move.

import { picture, s } from "../dom.js";
import { LETTER } from "../words.js";
import { positionWords, SIGN } from "./marks.js";

/** @import { NetworkNode, Verdict } from "../types.js" */

/** @typedef {{x: number, y: number, depth: number}} Point */

const [ACROSS, DOWN, MARGIN] = [196, 108, 14];
const [WIDTH, HEIGHT] = [84, 66];
const LONGEST_LABEL = 9;

/** The room between two lines that run back under the picture. */
const LANE = 22;

/** @param {NetworkNode[]} nodes */
function arrange(nodes) {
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
      points[n] = { x: 3 * MARGIN + WIDTH / 2 + ACROSS * depth, y, depth };
    });
  });
  return { points, width: 7 * MARGIN + WIDTH + ACROSS * deepest, height: MARGIN + DOWN * rows };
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
function outcomeOf(from, { mover, verdict: { outcome } }) {
  if (mover === from.mover || outcome === "draw" || outcome === "unknown") return outcome;
  return outcome === "win" ? "loss" : "win";
}

/**
 * The path of a move to the next ply, and the place of its label.
 * @param {Point} from
 * @param {Point} to
 */
function onward(from, to) {
  const [start, end] = [from.x + WIDTH / 2, to.x - WIDTH / 2 - 7];
  const middle = (start + end) / 2;
  const d = `M${start} ${from.y}C${middle} ${from.y} ${middle} ${to.y} ${end} ${to.y}`;
  return { d, x: start + 0.6 * (end - start), y: from.y + 0.72 * (to.y - from.y) };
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
  return { d: down + up, x: (start + end) / 2, y };
}

/**
 * @param {string[]} names of the moves from one position to another
 * @param {Verdict["outcome"]} outcome
 * @param {boolean} isLoop
 * @param {{x: number, y: number}} at
 */
function drawLabel(names, outcome, isLoop, { x, y }) {
  const letters = [...names[0]];
  const name =
    letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join("")}…` : names[0];
  const text = `${name}${names.length > 1 ? " …" : ""} ${SIGN[outcome]}${isLoop ? " ↺" : ""}`;
  const width = 6.2 * [...text].length + 10;
  return s(
    "g",
    { class: `label ${outcome}`, transform: `translate(${x} ${y})` },
    s("title", {}, names.join(", ")),
    s("rect", { x: -width / 2, y: -9, width, height: 18, rx: 9 }),
    s("text", { y: 4 }, text),
  );
}

/**
 * @param {NetworkNode} node
 * @param {Point} point
 * @param {(line: string[]) => unknown} play
 */
function drawNode(node, { x, y }, play) {
  const [words, isHere] = [positionWords(node.verdict, node.mover), node.line.length === 0];
  const go = () => isHere || play(node.line);
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    go();
  };
  const turn = node.leaf ? "" : `${LETTER[node.mover]} to move`;
  const label = `${isHere ? "Here" : `After ${node.line.join(" ")}`}: ${words}`;
  const box = { x: -WIDTH / 2, y: -HEIGHT / 2, width: WIDTH, height: HEIGHT };
  const inside = { x: box.x + 4, y: box.y + 4, width: WIDTH - 8, height: HEIGHT - 8 };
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
    picture(node.svg, inside),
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
 * @param {(line: string[]) => unknown} play
 */
export function networkPicture(nodes, play) {
  const { points, width, height } = arrange(nodes);
  /** @type {Record<"loops" | "lines" | "labels", SVGElement[]>} */
  const { loops, lines, labels } = { loops: [], lines: [], labels: [] };
  let lanes = 0;
  nodes.forEach((node, from) => {
    for (const to of new Set(node.moves.map((move) => move[1]))) {
      const names = node.moves.filter((move) => move[1] === to).map((move) => move[0]);
      const isOnward = points[to].depth === points[from].depth + 1;
      const { d, ...at } = isOnward
        ? onward(points[from], points[to])
        : backward(points[from], points[to], height, lanes++);
      const [outcome, isLoop] = [outcomeOf(node, nodes[to]), reaches(nodes, to, from)];
      const head = `M${points[to].x - WIDTH / 2} ${points[to].y}l-9 -4.5v9z`;
      if (isLoop) loops.push(s("path", { class: "loop", d }));
      lines.push(s("path", { class: `line ${outcome}`, d }));
      lines.push(s("path", { class: `head ${outcome}`, d: head }));
      labels.push(drawLabel(names, outcome, isLoop, at));
    }
  });
  const size = { width, height: height + LANE * lanes };
  const whole = s(
    "svg",
    { class: "network", viewBox: `0 0 ${size.width} ${size.height}`, ...size },
    loops,
    lines,
    labels,
    nodes.map((node, n) => drawNode(node, points[n], play)),
  );
  whole.style.minWidth = `${0.72 * width}px`;
  return whole;
}
