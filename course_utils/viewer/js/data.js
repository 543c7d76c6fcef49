// Reads the plain data that packing.py packs.
// script.py joins these modules into one script, so keep each import on one line.

const ARRAYS = { uint8: Uint8Array, uint16: Uint16Array, int32: Int32Array, float64: Float64Array };
const NOT_A_NUMBER = 65535; // in 16 bits

// Each packed array becomes { shape, data }, with its numbers in one flat list.
export function unpack(text) {
  return JSON.parse(text, (_key, value) => {
    if (value?.base64 === undefined) return value;
    const letters = atob(value.base64);
    const bytes = new Uint8Array(letters.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
    const { shape, low, step } = value;
    return { shape, low, step, data: new ARRAYS[value.dtype](bytes.buffer) };
  });
}

// array[index], as in NumPy.
export function item(array, index) {
  const shape = array.shape.slice(1);
  const size = shape.reduce((a, b) => a * b, 1);
  const stored = array.data.subarray(index * size, (index + 1) * size);
  if (!array.low) return { shape, data: stored };
  const [low, step] = [item(array.low, index).data, item(array.step, index).data];
  const data = new Float64Array(size);
  for (let i = 0; i < size; i++) {
    const axis = i % shape[1];
    data[i] = stored[i] === NOT_A_NUMBER ? NaN : low[axis] + step[axis] * stored[i];
  }
  return { shape, data };
}

// An array that moves has one more axis than a still one.
export function atFrame(array, frame, stillAxes = 2) {
  return array.shape.length > stillAxes ? item(array, frame) : array;
}

// The last of the sorted `steps` that is not past `step`.
export function lastReached(steps, step) {
  return Math.max(0, steps.findLastIndex((each) => each <= step));
}

export function clamp(value, low, high) {
  return Math.min(high, Math.max(low, value));
}

export function number(value, digits = 4) {
  const rounded = Number(value.toPrecision(digits));
  const plain = rounded === 0 || (Math.abs(rounded) >= 1e-3 && Math.abs(rounded) < 1e6);
  return (plain ? String(rounded) : rounded.toExponential().replace("+", "")).replaceAll("-", "−");
}
