// React listens at its root, and keeps each element's handlers among the props that it stores on the element.

const { getProperty, keys } = require("natives");

/** The second name is that of React 16. */
const PROPS_KEY = /^__react(Props|EventHandlers)\$/;

/**
 * @param {EventTarget} target
 * @returns {Record<string, unknown> | undefined} Undefined unless React has made it.
 */
function reactPropsOf(target) {
  const key = keys(target).find((name) => PROPS_KEY.test(name));
  return key === undefined ? undefined : getProperty(target, key);
}

module.exports = { reactPropsOf };
