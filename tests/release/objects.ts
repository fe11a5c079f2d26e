/** Lists that may grow are compared as objects, so that a new entry moves no other. */
export const keyedBy = (list, keyOf) => Object.fromEntries(list.map((item) => [keyOf(item), item]));

export const byId = (list) => keyedBy(list, ({ id }) => id);

export const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));

export const without = (object, ...keys) =>
  Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));
