// A large matrix on its way to workers. Posting a typed array copies it, on the page's own thread
// and for every task; posting a Blob does not.

/** A matrix's fields: its size, its lists of sites, and its lists of numbers. */
export type Lists = Record<string, number | Uint32Array | Float64Array>;
export type Parcel = Record<string, number | { blob: Blob; holdsSites: boolean }>;

const blobs = new WeakMap<object, Blob>();

export function wrap(lists: Lists): Parcel {
  const one = (list: Lists[string]) => {
    if (typeof list === "number") return list;
    const blob = blobs.get(list) ?? new Blob([list as BlobPart]);
    blobs.set(list, blob);
    return { blob, holdsSites: list instanceof Uint32Array };
  };
  return Object.fromEntries(Object.entries(lists).map(([name, list]) => [name, one(list)]));
}

export async function unwrap(parcel: Parcel): Promise<Lists> {
  const lists: Lists = {};
  for (const [name, item] of Object.entries(parcel)) {
    lists[name] =
      typeof item === "number"
        ? item
        : new (item.holdsSites ? Uint32Array : Float64Array)(await item.blob.arrayBuffer());
  }
  return lists;
}
