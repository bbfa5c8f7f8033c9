// Finds what a page shows while it waits: spinners, skeletons, progress bars and words such as "Loading".
// Layout is asked for only where something has such a name, so a finished page is spared it.

const { isTag } = require("dom/elements");
const { Map, Math, Number, boxOf, closest, getAttribute, matches, selectAll, textOf } = require("natives");
const { isTransparentBelowRoot } = require("rendering/visibility");
const { state } = require("state");

const SignKind = /** @type {const} */ ({
  SPINNER: "spinner",
  SKELETON: "skeleton",
  /** One that shows a value, which may as well be data. */
  PROGRESS: "progress bar",
  BUSY: "busy",
  WORDS: "words",
});

/**
 * @typedef {(typeof SignKind)[keyof typeof SignKind]} Kind
 * @typedef {{ kind: Kind, element: Element }} Sign
 */

const PROGRESS_BARS = "progress, [role=progressbar]";
const CANDIDATES = `${PROGRESS_BARS}, [aria-busy=true], [class*=load i], [class*=spinner i], [class*=skeleton i],
  [class*=shimmer i], [id*=load i], [id*=spinner i], [aria-label$="..."], [aria-label$="…"], [aria-label^=loading i]`;
const SPINNER_NAME = /\b(spinner|(pre)?loader|(pre)?loading)\b/;
const SKELETON_NAME = /\b(skeleton|shimmer)\b/;
const OTHER_NAME = /\b(lazy|loaded|done|finished|complete|not loading)\b/;
const SKELETON_ANIMATION = /pulse|shimmer|skeleton|placeholder/i;
const WORD_BOUNDARIES = /[-_]|(?<=[a-z])(?=[A-Z])/g;

const WAITING_WORDS = `loading|please wait|one moment|fetching|querying|running|connecting|processing|computing
|calculating|preparing|initiali[sz]ing|searching|lädt|laden|wird geladen|bitte warten|chargement|cargando|carregando
|caricamento|laddar|ładowanie|načítání|yükleniyor|загрузка|読み込み中|加载中|載入中|로딩 ?중`.replaceAll("\n", "");
const ELLIPSIS = /(\.\.\.|…)$/;
const MENTIONS_WAITING = new RegExp(WAITING_WORDS, "i");
// "Loading the report…", or else the bare word: "Loading docks for hire" is content.
const TRAILS_OFF = new RegExp(`^(${WAITING_WORDS}).*${ELLIPSIS.source}`, "i");
const BARE_WORDS = new RegExp(`^(${WAITING_WORDS})[.!]?$`, "i");
/** Words in these name or quote something. */
const QUOTING = "a, button, code, pre, kbd, samp, q, option, label, textarea, script, style, noscript, title";

/** An element with more text than this holds content, whatever it is called. */
const MAX_SIGN_TEXT_LENGTH = 60;
const MAX_SIGNS = 50;
const MAX_SPINNER_PIXELS = 120;
const MAX_SPINNER_TURN_MS = 2500;
/** What is narrower and pulses is a status light. */
const MIN_SKELETON_PIXELS = 60;
/** Text for screen readers is kept in a box of one pixel. */
const MIN_SHOWN_PIXELS = 2;

/** @returns {Sign[]} Those that a visitor could see. */
function findLoadingSigns() {
  /** @type {Map<Element, Kind>} */
  const kinds = new Map();

  /**
   * @param {Element} element
   * @param {Kind | null} kind
   */
  function consider(element, kind) {
    if (kind && kinds.size < MAX_SIGNS && isShown(element, kind)) {
      kinds.set(element, kind);
    }
  }

  for (const root of state.rendering.roots) {
    for (const animation of root.getAnimations()) {
      const { target } = /** @type {KeyframeEffect} */ (animation.effect);
      if (target) {
        consider(target, kindByAnimation(target, animation));
      }
    }
    for (const element of selectAll(root, CANDIDATES)) {
      consider(element, kinds.get(element) ?? kindByMarkup(element));
    }
    for (const element of elementsWithWaitingWords(root)) {
      // Words that turn with a spinner are its label for screen readers.
      const isLabel = [element, element.parentElement].some((owner) => owner?.getAnimations().some(isEndlessTurn));
      consider(element, isLabel ? SignKind.SPINNER : SignKind.WORDS);
    }
  }
  return [...kinds].map(([element, kind]) => ({ kind, element }));
}

/** @param {Element} element */
function kindByMarkup(element) {
  if (getAttribute(element, "aria-busy") === "true") {
    return SignKind.BUSY;
  }
  if (matches(element, PROGRESS_BARS)) {
    return progressOf(element) === null ? SignKind.SPINNER : SignKind.PROGRESS;
  }
  if (hasWaitingLabel(element)) {
    return SignKind.SPINNER;
  }
  const names = `${getAttribute(element, "class")} ${getAttribute(element, "id")}`;
  const words = names.replace(WORD_BOUNDARIES, " ").toLowerCase();
  const isSkeleton = SKELETON_NAME.test(words);
  const isSpinner = SPINNER_NAME.test(words);
  if (!(isSkeleton || isSpinner) || OTHER_NAME.test(words) || matches(element, "html, body, input, textarea")) {
    return null;
  }
  // With other words in it, it may as well be a heading about spinners.
  const text = trimmedText(element);
  if (text && !saysToWait(text) && !(text.length <= MAX_SIGN_TEXT_LENGTH && ELLIPSIS.test(text))) {
    return null;
  }
  return isSkeleton ? SignKind.SKELETON : SignKind.SPINNER;
}

/** @param {Element} element */
function hasWaitingLabel(element) {
  const hasLabel = saysToWait(getAttribute(element, "aria-label") ?? "");
  return hasLabel && !matches(element, `${QUOTING}, input`) && trimmedText(element).length <= MAX_SIGN_TEXT_LENGTH;
}

/**
 * @param {Element} bar
 * @returns {string | null} Whatever tells how far it has come. Null for a bar that only moves to and fro.
 */
function progressOf(bar) {
  const value = getAttribute(bar, "aria-valuenow") ?? getAttribute(bar, "value");
  if (value !== null || isTag(bar, "progress")) {
    return value;
  }
  // Many bars that show data state no value, and are only drawn to a width.
  return bar.getAnimations({ subtree: true }).some(isEndless) || !isDrawnToWidth(bar) ? null : bar.outerHTML;
}

/** @param {Element} bar */
function isDrawnToWidth(bar) {
  return /\d ?%/.test(bar.outerHTML);
}

/**
 * @param {Element} element
 * @param {Animation & Partial<CSSAnimation>} animation
 */
function kindByAnimation(element, animation) {
  if (!isEndless(animation) || isTag(element, "img") || trimmedText(element)) {
    return null;
  }
  const effect = /** @type {KeyframeEffect} */ (animation.effect);
  if (SKELETON_ANIMATION.test(animation.animationName ?? "")) {
    const { width, height } = boxOf(element);
    const isRound = Math.round(width) === Math.round(height);
    return width >= MIN_SKELETON_PIXELS && !isRound ? SignKind.SKELETON : null;
  }
  const isQuick = Number(effect.getTiming().duration) <= MAX_SPINNER_TURN_MS;
  return isEndlessTurn(animation) && isQuick && boxOf(element).width <= MAX_SPINNER_PIXELS ? SignKind.SPINNER : null;
}

/** @param {Animation} animation */
function isEndlessTurn(animation) {
  const frames = isEndless(animation) ? /** @type {KeyframeEffect} */ (animation.effect).getKeyframes() : [];
  return frames.some((frame) => frame.rotate || /rotate/.test(`${frame.transform}`));
}

/** @param {Animation} animation */
function isEndless(animation) {
  return animation.playState === "running" && animation.effect?.getTiming().iterations === Infinity;
}

/** @param {Document | ShadowRoot} root */
function elementsWithWaitingWords(root) {
  const top = /** @type {Partial<Document>} */ (root).body ?? root;
  if (!MENTIONS_WAITING.test(textOf(top) ?? "")) {
    return [];
  }
  const elements = [];
  const walker = document.createTreeWalker(top, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const element = node.parentElement;
    if (element && saysToWait(trimmedText(node)) && !closest(element, QUOTING) && standsAlone(node, element)) {
      elements.push(element);
    }
  }
  return elements;
}

/**
 * False for words that are stressed within a sentence.
 * @param {Node} text
 * @param {Element} parent
 */
function standsAlone(text, parent) {
  const sentence = closest(parent, "p, li, td, blockquote");
  return !sentence || trimmedText(sentence).length <= Math.max(MAX_SIGN_TEXT_LENGTH, trimmedText(text).length);
}

/** @param {string} text */
function saysToWait(text) {
  return text.length <= MAX_SIGN_TEXT_LENGTH && (TRAILS_OFF.test(text) || BARE_WORDS.test(text));
}

/** @param {Node} node */
function trimmedText(node) {
  return textOf(node)?.trim() ?? "";
}

/**
 * @param {Element} element
 * @param {Kind} kind
 */
function isShown(element, kind) {
  if (!element.checkVisibility({ visibilityProperty: true }) || isTransparentBelowRoot(element)) {
    return false;
  }
  const { width, height, right, bottom } = boxOf(element);
  const isOffPage = right + window.scrollX < 0 || bottom + window.scrollY < 0;
  // A region that waits for its content may have no size until then, and a spinner may be drawn beside its box.
  const needsNoSize = kind === SignKind.BUSY || element.getAnimations({ subtree: true }).some(isEndless);
  return !isOffPage && (needsNoSize || Math.min(width, height) >= MIN_SHOWN_PIXELS);
}

module.exports = { SignKind, TRAILS_OFF, findLoadingSigns, progressOf, trimmedText };
