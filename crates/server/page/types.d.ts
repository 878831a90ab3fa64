// The server's answers, as far as the page reads them.

export type Player = "first" | "second";
export type Side = "left" | "right";
export type Exact = string;
export type Score = number | Exact;
export type Source = { name: string } | { file: [data: string, parameters: string] };
export type Pair<T> = Record<Player, T>;

export interface Reply {
  answer?: unknown;
  error?: string;
  ticket?: number;
  waiting?: boolean;
  progress?: { phase: string; nodes: number; bounds: Bounds | null } | null;
}

export interface Answers {
  games: GameInfo[];
  position: Shown;
  judge: Judged;
  prove: Judged;
  map: Judged;
  verdicts: Verdict[];
  proper: { strategy: Record<string, string> };
  bid: { report: BidReport; shares: [string, [number, number]][] };
  around: NetworkNode[];
  value: { report: GameValue | Comparison | { incentives: string[] }; drawings: Drawings };
  thermograph: { report: Thermograph; svg: string };
  go: GoAnswer;
  economist: { ledger: Ledger; question: RefereeQuestion | null; drawings: Drawings };
  toyola: {
    sheet: Scoresheet;
    auctions: { bids: Pair<number>; winner: Player }[];
    plan: [number, string] | null;
    hint: BidReport;
  };
  payola: { report: PayolaAdvice; svg: string | null };
}

export interface GameInfo {
  name: string;
  summary: string;
  default_size: string;
  sizes: string;
  options: { key: string; default: string; meaning: string }[];
  positions: string;
}

export interface Bounds {
  lower: Score;
  upper: Score;
}

export interface Verdict {
  outcome: "win" | "draw" | "loss" | "unknown";
  score: Score | null;
  distance: number | null;
  exact: boolean;
  bounds: Bounds;
  estimate?: number;
  depth?: number;
  playouts?: number;
}

export interface Solution extends Verdict {
  best: string | null;
  line: string[];
  moves?: Record<string, Verdict>;
}

export interface Judged {
  solution: Solution | null;
  /** The positions of the network that it comes from. */
  mapped: number | null;
}

export interface Ply {
  /** The move that led here. */
  move: string;
  position: string;
  mover: Player;
  verdict: Verdict | null;
}

export interface Move {
  name: string;
  paths: number[][];
  shortcuts: number[];
}

export interface Layout {
  width: number;
  height: number;
  pitch: number;
  spots: { name: string; holds: string; x: number; y: number }[];
}

export interface Shown extends Judged {
  game: string;
  plies: Ply[];
  ply: number;
  /** X's score, if the game is over. */
  result: Score | null;
  svg: string;
  layout: Layout | null;
  /** Null if they are too many. */
  moves: Move[] | null;
  /** The spots of the move that led here. */
  last: number[] | null;
}

export interface NetworkNode {
  line: string[];
  svg: string;
  mover: Player;
  leaf: boolean;
  verdict: Verdict;
  hidden: number;
  moves: [string, number][];
}

export interface BidChoice {
  move: string | null;
}

export interface BidReport {
  low: number;
  high: number;

  rough: boolean;
  bids: Pair<number> | null;
  moves: Pair<BidChoice> | null;
  decided: Player | null;
  money: { exact: boolean; prevails: Player | null } | null;
}

export interface Scoresheet {
  moves: string[];
  mover: Player;
  over: boolean;
  winner: Player | null;
  money: Pair<number> & { marker: Player };
}

export type Drawings = (string | null)[];

export interface Figures {
  mean: Exact;
  temperature: Exact | null;
  left_stop: Exact | null;
  right_stop: Exact | null;
}

export interface WinningMove {
  part: number;
  move: string | null;
  after: string;
}

export interface GameValue extends Figures {
  value: string | null;
  outcome: Side | Player | null;
  komaster: Side | null;
  right_komaster: Figures | null;
  parts: (Figures & { expression: string; value: string | null })[];
  left_move: WinningMove | null;
  right_move: WinningMove | null;
}

export interface Comparison {
  result: boolean;
  relation: "==" | "<" | ">" | "<>";
}

export interface LineMove {
  side: Side;
  move: string;
  ko: boolean;
}

export interface Thermograph {
  temperature: Exact | null;
  left_wall: [Exact, Exact][] | null;
  right_wall: [Exact, Exact][] | null;
  at_tax?: {
    tax: Exact;
    left: Exact;
    right: Exact;
    active: boolean;
    left_line: LineMove[];
    right_line: LineMove[];
  };
  parts?: Thermograph[];
  right_komaster?: Thermograph;
}

export interface GoValue {
  mean: Exact;
  temperature: Exact;
}

export interface GoAnswer {
  moves: number;
  summary: string;
  words: { kind: string; lines: [string, string] }[];
  svg: string;
  report: {
    regions: (GoValue & { label: string | null; white_komaster: GoValue | null })[];
    left_out: { label: string }[];
    moves: number;
    forecast: Exact;
    settled: number;
    in_regions: Exact;
    komi: Exact;
    turn: Exact;
  };
}

export interface LedgerPart {
  game: string;
  left: Side;
  mean: Exact;
  temperature: Exact;
}

export type LedgerEntry =
  | { event: "role"; part: number; left_bid: Exact; right_bid: Exact; buyer: Side }
  | {
      event: "auction";
      left_bid: Exact | null;
      right_bid: Exact | null;
      tax: Exact | null;
      mover: Side | null;
    }
  | { event: "forecast"; temperature: Exact; forecast: Exact; error_bound: Exact }
  | { event: "pass"; player: Side }
  | {
      event: "move";
      player: Side;
      part: number;
      move: string;
      ko: boolean;
      mean_before: Exact;
      mean: Exact;
      payment: Exact;
      wealth: Exact;
    };

export interface Ledger {
  forecast: Exact;
  result: Exact | null;
  taxes: Exact;
  roles: Exact;
  parts: LedgerPart[];
  ordinary?: { exact: Exact | null };
  log: LedgerEntry[];
}

export interface RefereeQuestion {
  player: Side;
  parts: LedgerPart[];
  topic:
    | { about: "role"; part: number }
    | { about: "tax"; below: Exact | null }
    | {
        about: "move";
        tax: Exact | null;
        moves: [string, { part: number; move: string }][];
        may_pass: boolean;
      };
}

export interface TheatreAdvice {
  name: string;
  opponent: string;
  kind: string;
  cost: Exact | null;
  no_break_even: string | null;
  stake_ratio: Exact | null;
  seasons: {
    after: string[];
    tally: string;
    bid: Exact;
    units: { unit: string; bid: Exact; secret: boolean }[];
  }[];
  offers: { unit: string; amount: Exact; offer: string | null }[];
}

export interface PayolaAdvice {
  theatres: TheatreAdvice[];
  cost: Exact | null;
  offers: string[];
  offered: Exact;
  budget: { most_spent: Exact; balance: Exact | null; short: boolean };
  warnings: string[];
}
