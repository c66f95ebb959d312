// Prepares a caller's objects for the trip to a worker.

/** Deeper than any valid input, and a stop for objects that contain themselves. */
const DEEPEST = 5;
const LONG = 64;

function mapped(value: unknown, replace: (value: object) => unknown, depth = 0): unknown {
  if (typeof value !== "object" || value === null || depth > DEEPEST) return value;
  // A Map or a signal would pass for an empty object. Left as it is, the core refuses it by name.
  if (Symbol.toStringTag in value) return replace(value) ?? value;
  const inner = (item: unknown) => mapped(item, replace, depth + 1);
  return (
    replace(value) ??
    (Array.isArray(value)
      ? value.map(inner)
      : Object.fromEntries(Object.entries(value).map(([name, item]) => [name, inner(item)])))
  );
}

/** The same value with each long list of numbers as a typed array, which crosses many times faster. */
export function packed(value: unknown): unknown {
  return mapped(value, (item) => {
    if (!Array.isArray(item) || item.length <= LONG) return undefined;
    const isMixed = item.findIndex((entry) => typeof entry !== "number") >= 0;
    if (!isMixed) return new Float64Array(item);
    return typeof item[0] === "object" ? undefined : item;
  });
}

/** A copy that the caller can no longer change, with the buffers that may be handed over whole. */
export function snapshot<T>(value: T): { copy: T; buffers: ArrayBuffer[] } {
  const buffers: ArrayBuffer[] = [];
  const copy = mapped(value, (item) => {
    if (!ArrayBuffer.isView(item)) return undefined;
    // Node's Buffer overrides `slice` to share memory; the method of all typed arrays copies.
    const own = Uint8Array.prototype.slice.call(item);
    buffers.push(own.buffer);
    return own;
  });
  return { copy: copy as T, buffers };
}

export function fromBase64(encoded: string): Uint8Array<ArrayBuffer> {
  const text = atob(encoded);
  const bytes = new Uint8Array(text.length);
  for (let k = 0; k < text.length; k++) bytes[k] = text.charCodeAt(k);
  return bytes;
}
