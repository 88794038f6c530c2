// A view as the text of an address. A view is
// { spots: [{ key, x, y, parent }], off: [labels and types], cut: [edge keys], route: [node keys], since, until, selected }

export const blank = () => ({ spots: [], off: [], cut: [], route: [], since: "", until: "", selected: "" });
const through = async (bytes, stream) => new Uint8Array(await new Response(new Blob([bytes]).stream().pipeThrough(stream)).arrayBuffer());

export async function address(view) {
  if (!view.spots.length) return "/explore";
  const keys = view.spots.map((spot) => spot.key);
  // By column, which compresses better.
  const spots = [keys, ...["x", "y"].map((axis) => view.spots.map((spot) => spot[axis])), view.spots.map((spot) => keys.indexOf(spot.parent))];
  const packed = await through(JSON.stringify({ ...view, spots }), new CompressionStream("deflate"));
  return `/explore?view=${btoa(String.fromCharCode(...packed)).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** Throws if the text is damaged. */
export async function restored(text) {
  const packed = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (letter) => letter.charCodeAt(0));
  const given = JSON.parse(new TextDecoder().decode(await through(packed, new DecompressionStream("deflate"))));
  const [keys, xs, ys, parents] = given.spots;
  const spots = keys.map((key, n) => {
    const placed = Number.isFinite(xs[n]) && Number.isFinite(ys[n]);
    return { key: String(key), parent: keys[parents[n]], ...(placed && { x: xs[n], y: ys[n] }) };
  });
  const view = { ...blank(), spots };
  for (const name of ["off", "cut", "route"]) view[name] = [...given[name]].map(String);
  for (const name of ["since", "until", "selected"]) view[name] = String(given[name]);
  return view;
}
