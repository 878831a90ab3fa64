// The engine's reports. `.ci/types` writes this file from the Rust types; don't edit it.

export type Exact = string;
export type ExactOrInfinite = string;
export type Probability = string;
export type Score = number | Exact;

export interface AdjustmentAdvice {
  choices: AdjustmentChoice[];
  order: string;
}

export interface AdjustmentChoice {
  extra_cost: Exact;
  order: string;
}

export interface AtTax {
  activation_temperature: Exact | null;
  active: boolean;
  left: Exact;
  left_line: LineMove[];
  right: Exact;
  right_line: LineMove[];
  tax: Exact;
}

export interface Auction {
  bids: BidPairUint64;
  winner: Player;
}

export interface BidCoins {
  after_tie: BidMove | null;
  choice: BidMove;
  coins: number;
  if_told: BidMove | null;
}

export type BidGoal = "win" | "draw";

export type BidMode = "control" | "own";

export interface BidMoney {
  first: number;
  marker: Player;
  second: number;
}

export interface BidMove {
  move: string | null;
  mover: Player;
  position: string;
}

export interface BidNode {
  bids: BidPairDouble | null;
  critical: boolean;
  decided: Player | null;
  high: number;
  low: number;
  moves: BidPairBidMove | null;
  number: number;
  position: string;
  ratio: ExactOrInfinite | null;
  reached_by: BidMove | null;
  rough: boolean;
  share: Exact | null;
}

export interface BidPairBidMove {
  first: BidMove;
  second: BidMove;
}

export interface BidPairNullableBidCoins {
  first: BidCoins | null;
  second: BidCoins | null;
}

export interface BidPairDouble {
  first: number;
  second: number;
}

export interface BidPairUint64 {
  first: number;
  second: number;
}

export interface BidProspect {
  bids: BidPairNullableBidCoins;
  exact: boolean;
  prevails: Player | null;
  purses: BidMoney;
}

export interface BidReport {
  bids: BidPairDouble | null;
  closed: boolean;
  decided: Player | null;
  goal: BidGoal;
  high: number;
  loops: boolean;
  low: number;
  mode: BidMode;
  money: BidProspect | null;
  moves: BidPairBidMove | null;
  position: string;
  positions: number;
  ratio: ExactOrInfinite | null;
  rough: boolean;
  seconds: number;
  share: Exact | null;
  tax: Exact;
  tree: BidTree | null;
}

export interface BidTree {
  complete: boolean;
  nodes: BidNode[];
}

export interface Budget {
  balance: Exact | null;
  most_spent: Exact;
  premium: ExactOrInfinite;
  shares: TheatreShare[];
  short: boolean;
}

export interface CentreAdvice {
  bid: Exact | null;
  cost: Exact | null;
  exact: boolean;
  kind: TheatreKind;
  name: string;
  opponent: string;
  stake: Exact;
  theatre: string | null;
}

export interface Certified {
  bytes: number;
  game: string;
  lower: Score | null;
  mover: Player;
  outcome: Outcome;
  position: string;
  positions: number;
  score: Score | null;
  seconds: number;
  stored: number;
  upper: Score | null;
}

export interface CheapestMistake {
  chance: Probability;
  cost: Score;
  gain: Exact;
  line: string[] | null;
  move: string;
  position: string;
}

export interface Check {
  branching: number;
  draws: number;
  first_wins: number;
  game: string;
  games: number;
  longest: number | null;
  moves: string[];
  position: string;
  second_wins: number;
  shortest: number | null;
  symmetries: number | null;
  title: string | null;
  unfinished: number;
  warnings: CheckWarning[];
}

export interface CheckWarning {
  line: number | null;
  message: string;
}

export type Contestant = "sentestrat" | "hotstrat" | "thermostrat" | "human";

export interface DiplomacyPosition {
  power: string | null;
  powers: DiplomacyPower[];
  season: string | null;
}

export interface DiplomacyPower {
  centres: string[];
  dislodged: string[];
  name: string;
  units: string[];
}

export interface FollowerClass {
  ko: boolean;
  mainline: boolean;
  mean: Exact;
  move: string;
  path: string;
  repeats: boolean;
  side: Role;
  stability: Stability;
  temperature: Exact;
}

export interface FollowerCounts {
  bottom_up: number | null;
  method: ThermographMethod;
  opened: number;
  top_down: number | null;
}

export interface GameInfo {
  default_size: string;
  moves: string;
  name: string;
  options: OptionInfo[];
  positions: string;
  scores: string;
  sizes: string;
  summary: string;
}

export interface GameReview {
  error?: string;
  graded: number;
  line_number: number;
  mistakes: Mistake[];
  ungraded: number;
}

export interface GameValue {
  komaster: Komaster | null;
  latex?: string;
  left_move: WinningMove | null;
  left_stop: Exact | null;
  loopy?: LoopyValue;
  mean: Exact;
  notation: string | null;
  outcome: OutcomeClass | null;
  parts: ValuePart[];
  right_komaster: ValueFigures | null;
  right_move: WinningMove | null;
  right_stop: Exact | null;
  temperature: Exact | null;
  value: string | null;
}

export type GoColour = "black" | "white";

export interface GoEndgame {
  best: string | null;
  black: GoTally;
  complete: boolean;
  dead: string[];
  for_area: Exact;
  forced: string[];
  forecast: Exact;
  high: Exact;
  in_regions: Exact;
  komaster: GoColour;
  komi: Exact;
  left_out: GoLeftOut[];
  low: Exact;
  marked: string[];
  mover: GoColour;
  moves: number;
  presumed_safe: string[];
  presumed_territory: string[];
  refined: Exact;
  regions: GoRegion[];
  result: string | null;
  review?: GoMoveReview[];
  rules: GoRules;
  safe: string[];
  seconds: number;
  seki: string[];
  settled: number;
  temperature: Exact;
  turn: Exact;
  unsettled: string[];
  white: GoTally;
  white_komaster_forecast: Exact | null;
}

export interface GoLeftOut {
  label: string;
  points: string[];
}

export interface GoMoveReview {
  best: string | null;
  forecast: Exact | null;
  loss: Exact | null;
  move: string;
  mover: GoColour;
  number: number;
}

export interface GoRegion {
  barred: boolean;
  black: string[];
  cut_short: boolean;
  followers: number;
  hyperactive: boolean;
  kind: GoRegionKind;
  label: string | null;
  mean: Exact;
  points: string[];
  positions: number;
  sente: GoColour | null;
  temperature: Exact;
  white: string[];
  white_komaster: GoValue | null;
}

export type GoRegionKind = "gote" | "sente" | "ko" | "dame" | "settled";

export type GoRules = "japanese" | "chinese" | "aga" | "area";

export interface GoTally {
  prisoners: number;
  territory: number;
}

export interface GoValue {
  black: string[];
  followers: number;
  kind: GoRegionKind;
  mean: Exact;
  sente: GoColour | null;
  temperature: Exact;
  white: string[];
}

export interface Heaps {
  code: string;
  period: number | null;
  preperiod: number | null;
  values: number[];
}

export interface Incentives {
  incentives: string[];
}

export type Komaster = "left" | "right";

export interface Ledger {
  barred: boolean;
  forecast: Exact;
  hyperactive: boolean | null;
  komaster: Komaster | null;
  left: Contestant;
  log: LedgerEntry[];
  ordinary?: OrdinaryPlay;
  parts: LedgerPart[];
  result: Exact | null;
  right: Contestant;
  right_komaster?: Ledger;
  roles: Exact;
  taxes: Exact;
}

export type LedgerEntry =
  | { buyer: Role; event: "role"; left_bid: Exact; part: number; payment: Exact; right_bid: Exact }
  | { event: "auction"; left_bid: Exact | null; mover: Role | null; right_bid: Exact | null; tax: Exact | null }
  | { error_bound: Exact; event: "forecast"; forecast: Exact; temperature: Exact }
  | { event: "move"; forced: boolean; ko: boolean; mean: Exact; mean_before: Exact; move: string; part: number; payment: Exact; player: Role; temperature: Exact; temperature_before: Exact; wealth: Exact }
  | { event: "pass"; player: Role };

export interface LedgerPart {
  game: string;
  left: Role;
  mean: Exact;
  temperature: Exact;
}

export interface LineMove {
  ko: boolean;
  move: string;
  side: Role;
}

export interface LoopyValue {
  latex?: string;
  left_starts: Outcome;
  offside: string | null;
  onside: string | null;
  outcome: OutcomeClass;
  right_starts: Outcome;
  value: string;
}

export interface MisereValue {
  genus: string | null;
  latex?: string;
  left_starts: Outcome;
  outcome: OutcomeClass;
  right_starts: Outcome;
  value: string | null;
}

export interface Mistake {
  after: Score;
  before: Score;
  best: string;
  blunder: boolean;
  loss: Score;
  move: string;
  mover: Player;
  ply: number;
}

export interface MoveVerdict {
  bounds: ScoreBounds;
  depth?: number;
  distance: number | null;
  estimate?: number;
  exact: boolean;
  outcome: Outcome;
  playouts?: number;
  score: Score | null;
}

export interface OpponentTotal {
  bid: Exact | null;
  cost: Exact | null;
  name: string;
}

export interface OptionInfo {
  default: string;
  key: string;
  meaning: string;
}

export interface OrdinaryPlay {
  advice: StrategyAdvice[];
  best: PartMove | null;
  error_bound: Exact;
  exact: Exact | null;
  forecast: Exact;
  mover: Role;
}

export type Outcome = "win" | "draw" | "loss" | "unknown";

export type OutcomeClass = "left" | "right" | "first" | "second" | "draw" | "left-or-draw" | "right-or-draw";

export interface PartMove {
  move: string;
  part: number;
}

export interface PayolaAdvice {
  adjustments: AdjustmentAdvice[];
  budget: Budget;
  centres: CentreAdvice[];
  cheapest_to_take: string | null;
  cost: Exact | null;
  dearest_to_hold: string | null;
  offered: Exact;
  offers: string[];
  opponents: OpponentTotal[];
  position: DiplomacyPosition | null;
  postures: PostureCosts[];
  rounding_cost: Exact;
  seed: number;
  sweep: SweepRow[];
  theatres: TheatreAdvice[];
  warnings: string[];
}

export interface PlanCost {
  bid: Exact | null;
  cost: Exact | null;
  name: string;
}

export type PlayKind = "settled" | "gote" | "left_sente" | "right_sente" | "double_sente" | "ko";

export type Player = "first" | "second";

export interface PostureCosts {
  alliance: Exact | null;
  name: string;
  peace: Exact | null;
  war: Exact | null;
}

export interface PricedPlan {
  bid: Exact | null;
  cost: Exact | null;
  no_break_even: string | null;
  overbid: Exact;
  plan: string;
  satisfaction: Exact;
  seasons: Season[];
  stake: Exact;
}

export interface Proper {
  gain: Exact | null;
  mover: Player;
  moves: Record<string, ProperMove>;
  outcome: Outcome;
  position: string;
  positions: number;
  score: Score | null;
  seconds: number;
  strategy: Record<string, Probability>;
}

export interface ProperMove {
  mistake: CheapestMistake | null;
  outcome: Outcome;
  probability: Probability | null;
  same_as: string | null;
  score: Score | null;
}

export interface RefereeQuestion {
  parts: LedgerPart[];
  player: Role;
  topic: RefereeTopic;
}

export type RefereeTopic =
  | { about: "role"; part: number }
  | { about: "tax"; below: Exact | null }
  | { about: "move"; advice: OrdinaryPlay | null; may_pass: boolean; moves: [string, PartMove][]; tax: Exact | null };

export type Role = "left" | "right";

export interface ScoreBounds {
  lower: Score;
  upper: Score;
}

export interface Scoresheet {
  money?: BidMoney;
  mover: Player;
  moves: string[];
  occurrences: number;
  over: boolean;
  position: string;
  score: Score | null;
  winner: Player | null;
}

export interface Season {
  after: SeasonResult[];
  bid: Exact;
  cost: Exact;
  leverage: Exact;
  orders: string[][];
  tally: string;
  units: UnitBid[];
}

export type SeasonResult = "won" | "lost";

export interface Solution {
  best: string | null;
  bounds: ScoreBounds;
  certificate?: Certified;
  depth?: number;
  distance: number | null;
  estimate?: number;
  exact: boolean;
  fair: boolean | null;
  leaf: boolean;
  line: string[];
  method: string[];
  mover: Player;
  moves?: Record<string, MoveVerdict>;
  nodes: number;
  outcome: Outcome;
  playouts?: number;
  score: Score | null;
  seconds: number;
}

export type Stability = "stable" | "semi-stable" | "unstable";

export interface StrategyAdvice {
  choice: PartMove | null;
  exact: Exact | null;
  strategy: Contestant;
}

export interface SweepRow {
  cost: Exact | null;
  opponents: OpponentTotal[];
  satisfaction: Exact;
}

export interface TheatreAdvice {
  alternatives: PlanCost[];
  better_plan: string | null;
  bid: Exact | null;
  centres: string[];
  convoys: string[];
  cost: Exact | null;
  exact: boolean;
  high: Exact | null;
  kind: TheatreKind;
  low: Exact | null;
  name: string;
  no_break_even: string | null;
  offers: UnitOffer[];
  opponent: string;
  overbid: Exact;
  plan: string;
  satisfaction: Exact;
  seasons: Season[];
  stake: Exact;
  stake_ratio: Exact | null;
  theirs: PricedPlan;
  units: string[];
}

export type TheatreKind = "attack" | "defence";

export interface TheatreShare {
  bid: Exact;
  name: string;
  silver: Exact;
}

export interface Thermograph {
  active: [Exact, Exact][];
  at_tax?: AtTax;
  barred: boolean;
  counts: FollowerCounts | null;
  followers?: FollowerClass[];
  followers_cut_short?: boolean;
  game: string;
  hyperactive: boolean | null;
  kind: PlayKind | null;
  komaster: Komaster | null;
  left_line: LineMove[];
  left_scaffold: [Exact, Exact][] | null;
  left_stop: Exact | null;
  left_wall: [Exact, Exact][] | null;
  mean: Exact;
  parts?: Thermograph[];
  right_komaster?: Thermograph;
  right_line: LineMove[];
  right_scaffold: [Exact, Exact][] | null;
  right_stop: Exact | null;
  right_wall: [Exact, Exact][] | null;
  temperature: Exact | null;
}

export type ThermographMethod = "bottom-up" | "top-down";

export interface UnitBid {
  bid: Exact;
  secret: boolean;
  unit: string;
}

export interface UnitOffer {
  amount: Exact;
  offer: string | null;
  unit: string;
}

export type ValueAnswer = GameValue | LoopyValue | MisereValue | ValueOutcome | ValueComparison | Incentives | ValueList | ValueProperty | ValueText;

export interface ValueComparison {
  relation: "==" | "<" | ">" | "<>";
  result: boolean;
}

export interface ValueFigures {
  left_stop: Exact | null;
  mean: Exact;
  right_stop: Exact | null;
  temperature: Exact | null;
}

export interface ValueList {
  list: string[];
}

export interface ValueOutcome {
  left_starts: Outcome;
  outcome: OutcomeClass;
  right_starts: Outcome;
}

export interface ValuePart {
  expression: string;
  left_stop: Exact | null;
  mean: Exact;
  notation: string | null;
  right_stop: Exact | null;
  temperature: Exact | null;
  value: string | null;
}

export interface ValueProperty {
  result: boolean;
}

export interface ValueText {
  text: string;
}

export interface Verdict {
  bounds: ScoreBounds;
  depth?: number;
  distance: number | null;
  estimate?: number;
  exact: boolean;
  outcome: Outcome;
  playouts?: number;
  score: Score | null;
}

export interface WinningMove {
  after: string;
  move: string | null;
  part: number;
}
