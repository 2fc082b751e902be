/** The whole numbers from `first` up to, but without, `end`. */
export const range = (first: number, end: number) =>
  Array.from({ length: Math.max(0, end - first) }, (_, index) => first + index);
