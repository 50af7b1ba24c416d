// A preview's page may later change any built-in, so the guards use only those that they kept.

const { apply, defineProperty, getOwnPropertyDescriptor } = Reflect;
const { replace } = Symbol;
const regExps = Object.create(null, Object.getOwnPropertyDescriptors(RegExp.prototype));
const pattern = (regExp) => Object.setPrototypeOf(regExp, regExps);

/** Return a method, getter or setter as a function whose first argument is its object. */
const kept = ({ prototype }, name, part = "get") => {
  const found = getOwnPropertyDescriptor(prototype, name), real = found[part] ?? found.value;
  return (self, ...args) => apply(real, self, args);
};

/** Replace a method, getter or setter by `instead(real, self, args)`. */
const guard = ({ prototype }, name, instead, part = "value") => {
  const real = getOwnPropertyDescriptor(prototype, name)[part];
  defineProperty(prototype, name, { [part]: new Proxy(real, { __proto__: null, apply: instead }) });
};
