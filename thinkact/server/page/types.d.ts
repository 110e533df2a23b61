// What the page reads from the server.

type Step = { type: "Thought" | "Action" | "Observation"; content: string; name?: string; argument?: string };
type Source = { title: string; url: string };
type Place = { name: string; latitude: number; longitude: number };
type City = Place & { geoid: string; population: number | null; monthly_mean_f: number[] | null };
type Miss = { text: string; figure: string };
type Reason = { name: string; fits: string; drawback: string; misses?: Miss[] };
type Choice = { text: string; reply: string };

/** A limit, a preference or another wish. `clause` is its form in the query language. */
type Wish = {
  text: string;
  clause: string;
  quote?: string;
  measure?: string;
  op?: string;
  value?: unknown;
  direction?: string;
  weight?: number;
};

/** A sum or a place that was not used, with the limits that it could be made. */
type Background = { text: string; role: string; quote: string; clauses: Wish[] };

type Figures = {
  measure: string;
  label: string;
  source: string;
  year: string;
  level?: string;
  stand_in: string;
  values: string[];
};

type CityBudget = {
  name: string;
  pay: number;
  state_tax: number;
  rent: number;
  left: number;
  left_at_local_prices: number | null;
};
type Budget = { basis: string; cities: CityBudget[] };

type Details = {
  outcome?: "recommend" | "compare" | "no match" | "clarify" | "out of scope";
  query?: string;
  match_count?: number;
  cities?: City[];
  near_misses?: City[];
  places?: Place[];
  headline?: string;
  words?: string;
  opinions?: string[];
  warnings?: string[];
  choices?: Choice[];
  reasons?: Reason[];
  findings?: (Source & { text: string })[];
  notes?: string[];
  table?: Figures[];
  budget?: Budget | null;
  limits?: Wish[];
  preferences?: Wish[];
  other_wishes?: Wish[];
  background?: Background[];
};

type Result = {
  question: string;
  question_id?: string;
  answer: string;
  status: string;
  trajectory: Step[];
  sources: Source[];
  usage: { model_calls: number; seconds: number };
  details: Details;
};

type Message = { id: string; type: string; content: string | { text?: string }[] };
type Input = { question?: string; messages?: Message[] };
type Values = {
  question_id?: string;
  messages?: Message[];
  results?: Result[];
  trajectory?: Step[];
  details?: Details;
};
type Failure = { error?: string; message?: string };

/** LangGraph's server has the input under `kwargs`. Aegra has it at the top, and the cause of a failure too. */
type Run = {
  run_id: string;
  status: string;
  kwargs?: { input?: Input | null };
  input?: Input | null;
  error_message?: string | null;
};

type Thread = {
  thread_id: string;
  updated_at: string;
  metadata: { title?: string; graph_id?: string; pinned?: string[]; failures?: Record<string, string> };
  error?: Failure | null;
};

/** One question of a thread, and what has come of it. */
type Question = {
  id: string;
  text: string;
  state: "waiting" | "running" | "answered" | "stopped" | "failed" | "unanswered";
  /** How far it got: this tab, the server's queue, or the thread's messages. */
  reached: "page" | "queue" | "thread";
  steps: Step[];
  details?: Details;
  result?: Result;
  run?: string;
  error?: string;
  /** What is being written or waited for just now. */
  thought?: string;
  words?: string;
  activity?: string;
};

/** An entry of the catalogue. One with `names` takes a name of that kind, and `form` says where. */
type Measure = {
  key: string;
  label: string;
  form: "number" | "yes/no" | "list" | "measure of" | "name";
  names?: string;
  about?: string;
  direction?: string;
};

/** How the cities that meet the other limits lie along a measure: `counts[i]` between `stops[i]` and the next. */
type Spread = { unit: string; stops: number[]; counts: number[]; middle: number | null };

type CityReport = {
  match_count: number;
  cities: (City & Reason & { rank: number | null; misses: Miss[] })[];
  table: (Figures & { standings: (number | null)[] })[];
  budget: Budget | null;
};

/** A city with the number or letter, and the colour, that it has throughout an answer. */
type Marked = City & Partial<Reason> & { mark: string; colour: string; isPinned?: boolean };

type State = { id: string; name: string; at: [number, number]; d: string };
type Point = { x: number; y: number };
type Box = Point & { width: number; height: number };
