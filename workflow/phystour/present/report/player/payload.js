/** Reads what report/packing.py wrote. */
/** @import {Payload} from "player/types.js" */

const ARRAYS = {
  uint8: Uint8Array,
  int32: Int32Array,
  float32: Float32Array,
  float64: Float64Array,
};

/** @param {string} base64 @returns {Promise<Payload>} */
export async function unpack(base64) {
  const text = atob(base64);
  const deflated = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) deflated[at] = text.charCodeAt(at);
  const stream = new Blob([deflated]).stream().pipeThrough(new DecompressionStream("deflate"));
  const buffer = await new Response(stream).arrayBuffer();
  const length = new DataView(buffer).getUint32(0, true);
  const arrays = new Uint8Array(buffer, 4 + length);
  const json = new TextDecoder().decode(new Uint8Array(buffer, 4, length));
  return JSON.parse(json, (_, value) => (value?.dtype ? readArray(arrays, value) : value));
}

/**
 * A typed array, or nested lists if it has more than one dimension.
 * @param {Uint8Array} arrays
 * @param {{dtype: keyof typeof ARRAYS, shape: number[], offset: number}} reference
 */
function readArray(arrays, { dtype, shape, offset }) {
  const array = new ARRAYS[dtype](shape.reduce((product, side) => product * side));
  const bytes = new Uint8Array(array.buffer);
  const size = array.BYTES_PER_ELEMENT;
  for (let byte = 0; byte < size; byte++) {
    for (let at = byte; at < bytes.length; at += size) bytes[at] = arrays[offset++];
  }
  return shape.length === 1 ? array : nest(Array.from(array), shape);
}

/** @param {number[]} flat @param {number[]} shape @returns {unknown[]} */
function nest(flat, [count, ...inner]) {
  if (!inner.length) return flat;
  const size = flat.length / count;
  return Array.from({ length: count }, (_, at) =>
    nest(flat.slice(at * size, (at + 1) * size), inner),
  );
}
