// The API's types. This file is also the package's declaration file, so it imports nothing.

/** A typed array, or a plain array of numbers. */
export type Numbers = ArrayLike<number>;

/** A symmetric matrix with a zero diagonal: sites count from 0, and each pair appears once, in either triangle. */
export interface MatrixInput {
  n: number;
  rows: Numbers;
  cols: Numbers;
  values: Numbers;
}

/** A matrix as glasslab returns it: `rows[k] < cols[k]`, and no zeros. */
export interface Matrix extends MatrixInput {
  rows: Uint32Array;
  cols: Uint32Array;
  values: Float64Array;
}

export interface MatrixFile extends Matrix {
  diagonal: Float64Array;
  /** One for each site, or none. */
  labels: string[];
  /** What was read, and by which rule. */
  notes: string[];
}

/** Each answers a question that a file can leave open. An error that needs one starts with its name. */
export interface ReadOptions extends Options {
  /** Takes the mean of an asymmetric matrix and its transpose. */
  symmetrise?: boolean;
  format?: "auto" | "edges" | "table";
  /** Whether an edge list's first line is a header. */
  header?: boolean;
  /** Reads 1,234 as a decimal. */
  decimalComma?: boolean;
  /** Accepts names that differ only in case, a final full stop or the coding of an accent as different sites. */
  distinctNames?: boolean;
  /** Refuses a negative entry. */
  asVariances?: boolean;
}

export interface Couplings extends MatrixInput {
  /** Scales them so that the largest row sum of their squares is 1. */
  normalise?: boolean;
  /** Changes every sign, as for a max-cut instance. */
  flip?: boolean;
  /** Takes `diagonal` as fields on the sites, scaled and flipped with the couplings. */
  localFields?: boolean;
  diagonal?: Numbers;
}

export type Profile =
  | { kind: "sk"; n: number }
  | {
      kind: "band";
      n: number;
      halfWidth: number;
      shape?: "flat" | "triangle" | "exponential" | "power";
      ring?: boolean;
    }
  | { kind: "blocks"; sizes: Numbers; variances: readonly Numbers[] }
  | { kind: "blocks"; preset: "two-species" | "bipartite" | "deep" | "core-periphery"; n: number }
  | { kind: "regular" | "random"; n: number; degree: number; seed?: number }
  | { kind: "formula"; n: number; formula: string }
  | { kind: "lattice"; side: number; radius: number }
  | ({ kind: "matrix"; normalise?: boolean } & MatrixInput);

/** Random couplings of a variance profile, or fixed couplings: W is sqrt(t) times those, and S is their squares. */
export type Source = { profile: Profile } | { couplings: Couplings };

/** The distribution of each random coupling, at the same variance. The paper's proofs need the default, `gaussian`. */
export type Law = "gaussian" | "rademacher" | "uniform" | "laplace";

export type Model = Source & { t: number; h: number; law?: Law };

export interface Options {
  signal?: AbortSignal;
  /** Hears the fraction of the work that is done, up to 1. */
  onProgress?: (fraction: number) => void;
}

export interface SampleOptions extends Options {
  /** A whole number below 2^32 that names the sample. The default is 1. */
  seed?: number;
}

export interface Assumptions {
  /** The largest row sum of S. */
  rowSum: number;
  largestEntry: number;
  largestDegree: number;
  /** The mean number of neighbours of a site. */
  k: number;
  kAtLeastLogN: boolean;
  doublyStochastic: boolean;
}

export interface Solution {
  q: Float64Array;
  /** Theorem 2's value. It is the free energy only as far as `regime` says. */
  freeEnergy: number;
  stability: number;
  regime: "proven" | "stable" | "unstable" | "given";
  assumptions: Assumptions;
}

export interface AmpOptions extends SampleOptions {
  /** The default is 30. */
  iterations?: number;
  /** Theorem 5 (the default); no Onsager term; that term from W squared; or belief propagation. */
  method?: "amp" | "naive" | "tap" | "bp";
  /** The share of the old value that each update keeps, from 0 (the default) to 0.99. */
  damping?: number;
}

export interface ExactOptions extends SampleOptions {
  /** Added to h, site by site. */
  fields?: Numbers;
}

export interface Exact {
  logZ: number;
  m: Float64Array;
}

export interface MonteCarloOptions extends ExactOptions {
  /** The default is 16. */
  chains?: number;
  /** For each chain and temperature, warm-up included. The default is 1000. */
  sweeps?: number;
}

export interface Sampled extends Exact {
  /** The standard error of each m. */
  mError: Float64Array;
  logZError: number;
  /** Whether the chains agree. If they do not, neither the values nor their errors can be trusted. */
  mixed: boolean;
  /** 1 for plain chains, more if parallel tempering was used. */
  temperatures: number;
}

export interface Estimate {
  /** tanh(x + h) after the last step. */
  m: Float64Array;
  status: "settled" | "running" | "oscillating";
  /** `steps[l]` is the mean of (x^(l+1) - x^l)^2. */
  steps: Float64Array;
}

export interface Report {
  /** Reproduces the figures in the app, relative to its folder. A large matrix has no link. */
  link: string | undefined;
  values: Record<string, number | boolean | string>;
  notes: string[];
  figures: { title: string; svg: string; csv: string }[];
}

export interface Parameter {
  name: string;
  attribute: string;
  kind: string;
  help: string;
  /** Absent where the view chooses. */
  default?: number | boolean | string;
  min?: number;
  max?: number;
  choices?: string[];
}

export interface View {
  name: string;
  title: string;
  parameters: Parameter[];
}

export interface Lab {
  /** The fixed point of Lemma 1, the free energy of Theorem 2, and where they can be trusted. */
  solve(model: Model, options?: Options): Promise<Solution>;
  /** Theorem 5's estimate of the magnetisations, on one sample. */
  amp(model: Model, options?: AmpOptions): Promise<Estimate>;
  /** One sample's Gibbs measure, by enumeration or a transfer matrix. */
  exact(model: Model, options?: ExactOptions): Promise<Exact>;
  /** One sample's Gibbs measure, by Markov chains. */
  monteCarlo(model: Model, options?: MonteCarloOptions): Promise<Sampled>;
  /** S. */
  variances(model: Source & Partial<Model>, options?: Options): Promise<Matrix>;
  /** W: the one that every call with this seed uses. */
  couplings(model: Source & { t: number; h?: number }, options?: SampleOptions): Promise<Matrix>;
  /** A Matrix Market file, an edge list, a table or a .npy array, recognised by its content. Signs are kept, and nothing is scaled. */
  readMatrix(bytes: ArrayBufferView | ArrayBuffer | string, options?: ReadOptions): Promise<MatrixFile>;
  /** A call's answer as the bytes of a file: Matrix Market for S and W, else CSV with a row for each site. */
  file(
    call: "solve" | "amp" | "exact" | "monteCarlo" | "variances" | "couplings",
    model: Model,
    options?: AmpOptions & MonteCarloOptions,
  ): Promise<Uint8Array>;
  /** A view's numbers and figures. `signal` and `onProgress` may also stand among the parameters. */
  run(view: string, parameters?: object, options?: Options): Promise<Report>;
  /** What a link to the app shows. */
  open(link: string, options?: Options): Promise<Report>;
  views(): View[];
  /** The largest WebAssembly memory that any worker has reached, in bytes. */
  peakMemory(): number;
  /** Stops the workers. Calls under way, and later ones, reject. */
  close(): void;
}

export interface LabOptions {
  /** The most workers to use. The default is one for each core, up to 8. No result depends on it. */
  workers?: number;
}
