// A browser may refuse a frame storage. This then gives it some that lasts as long as the page.
for (const name of ["localStorage", "sessionStorage"]) {
  try {
    window[name].length;
  } catch {
    const items = Object.create({
      getItem: (key) => (Object.hasOwn(items, key) ? String(items[key]) : null),
      setItem: (key, value) => void (items[key] = String(value)),
      removeItem: (key) => void delete items[key],
      clear: () => Object.keys(items).forEach((key) => delete items[key]),
      key: (index) => Object.keys(items)[index] ?? null,
      get length() { return Object.keys(items).length; },
    });
    Object.defineProperty(window, name, { value: items, configurable: true });
  }
}
