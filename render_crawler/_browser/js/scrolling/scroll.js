// Scrolls only where the page listens: step by step for scroll handlers, from target to target for observers.

const { markRepeatingTimersEndless, nextTimer } = require("clock/fast-forward");
const { hasTextAnimation } = require("clock/text-animations");
const config = require("config");
const { collectLinks } = require("dom/links");
const { nextRealFrame } = require("rendering/frames");
const { scrollNextContainer } = require("scrolling/containers");
const { giveRealInput, judgeInput, simulateInput, simulateScrollOfShortPage } = require("scrolling/first-input");
const { forgetLastTargetsIfPageChanged, scrollToNextTarget } = require("scrolling/observed-targets");
const { renewTimerBudget, state } = require("state");
const { nextTurn } = require("waiting/event-loop");
const { expectsLateContent } = require("waiting/late-content");
const { noteStir } = require("waiting/pending");

const scrollingTraces = config.prerenders ? require("prerendering/scrolling-traces") : null;

const MAX_STEPS = 3000;
/** The first steps. Each says whether the page must settle after it, even if no reaction shows. */
const INPUT_STEPS = [simulateInput, giveRealInput, simulateScrollOfShortPage];

/** True once the page has something to work out. False when there is nowhere left to scroll. */
async function scrollUntilPageReacts() {
  const { scrolling } = state.view;
  while (scrolling.steps < MAX_STEPS) {
    const inputStep = INPUT_STEPS.at(scrolling.steps);
    beginStep();
    // What the steps before it bring, a page shows at the first sign of any visitor.
    if (inputStep === simulateScrollOfShortPage) {
      scrollingTraces?.beginTracing();
    }
    if (inputStep) {
      if (await giveInput(inputStep)) {
        return true;
      }
    } else if (!(await scrollOneStep())) {
      return mustSettleAtEnd();
    } else if (await mayHaveReacted()) {
      return true;
    }
  }
  scrolling.wasCutShort = true;
  return false;
}

function beginStep() {
  const { scrolling, timerBudget } = state.view;
  scrolling.steps++;
  judgeInput();
  collectLinks();
  forgetLastTargetsIfPageChanged();
  scrolling.domChangesAtLastStep = state.dom.changes;
  if (timerBudget.isFull) {
    markRepeatingTimersEndless();
  }
  renewTimerBudget();
}

/**
 * @param {() => boolean | Promise<boolean>} step
 * @returns {Promise<boolean>} Whether the page must settle.
 */
async function giveInput(step) {
  const { scrolling, timerBudget } = state.view;
  const timersBefore = state.clock.timers.size;
  const mustSettle =
    (await step()) ||
    state.waiting.pending.size > 0 ||
    state.clock.timers.size > timersBefore ||
    state.dom.changes !== scrolling.domChangesAtLastStep;
  // Scripts that were held back are only beginning to load.
  timerBudget.isFull = mustSettle;
  scrolling.wasDisturbed ||= mustSettle;
  return mustSettle;
}

/** False if there is nowhere left to scroll. */
async function scrollOneStep() {
  const { scrolling } = state.view;
  const scrolledContainer = scrollNextContainer();
  // Observers learn only with a frame of the targets that the last step brought into view.
  const owesFrame = scrolling.hasScrolledSinceFrame && state.rendering.intersectionTargets.size > 0;
  if (!scrolledContainer && !owesFrame && !scrollToNextTarget()) {
    return false;
  }
  scrolling.hasScrolledSinceFrame = scrolledContainer && !config.plain;
  if (!scrolling.hasScrolledSinceFrame) {
    await nextRealFrame();
  }
  noteStir();
  scrolling.isAtEnd = false;
  scrolling.hasScrolled = true;
  scrolling.hasScrolledToTarget ||= !scrolledContainer;
  scrolling.wasDisturbed = true;
  return true;
}

/** Animations and late content are waited for once, and not after each step. */
function mustSettleAtEnd() {
  const { scrolling } = state.view;
  const wasAtEnd = scrolling.isAtEnd;
  scrolling.isAtEnd = true;
  return !wasAtEnd && ((config.plain && scrolling.wasDisturbed) || expectsLateContent() || hasTextAnimation());
}

async function mayHaveReacted() {
  // One turn for the page's handlers, and one for what they schedule.
  await nextTurn();
  await nextTurn();
  return (
    config.plain ||
    state.waiting.pending.size > 0 ||
    nextTimer() !== null ||
    state.dom.changes !== state.view.scrolling.domChangesAtLastStep ||
    state.rendering.intersectionTargets.size > 0
  );
}

module.exports = { scrollUntilPageReacts };
