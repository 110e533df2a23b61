// What the page reads from the graph's state.

type Step = { type: "Thought" | "Action" | "Observation"; content: string; name?: string; argument?: string };
type Source = { title: string; url: string };
type Place = { name: string; latitude: number; longitude: number };
type City = Place & { geoid: string; population: number | null; monthly_mean_f: number[] | null };

/** A limit, a preference or another wish. `clause` is its form in the query language. */
type Wish = {
  text: string;
  clause: string;
  measure?: string;
  op?: string;
  value?: unknown;
  direction?: string;
};

type Figures = {
  measure: string;
  label: string;
  source: string;
  year: string;
  stand_in: string;
  values: string[];
};

type Details = {
  outcome?: "recommend" | "compare" | "no match" | "clarify" | "out of scope";
  cities?: City[];
  near_misses?: City[];
  places?: Place[];
  headline?: string;
  words?: string;
  reasons?: { name: string; fits: string; drawback: string }[];
  findings?: (Source & { text: string })[];
  notes?: string[];
  table?: Figures[];
  limits?: Wish[];
  preferences?: Wish[];
  other_wishes?: Wish[];
};

type Result = {
  question: string;
  answer: string;
  status: string;
  trajectory: Step[];
  sources: Source[];
  usage: { model_calls: number; seconds: number };
  details: Details;
};

type Values = { results?: Result[]; asked?: string; trajectory?: Step[]; status?: string | null };
type Thread = { thread_id: string; status: string; metadata: { title?: string } };
type State = { id: string; name: string; at: [number, number]; d: string };
