// Scrolls only where the page listens: step by step for scroll handlers, from target to target for observers.

const { nextTimer } = require("clock/fast-forward");
const config = require("config");
const { collectLinks } = require("dom/links");
const { dispatch } = require("natives");
const { nextRealFrame } = require("rendering/frames");
const { scrollNextContainer } = require("scrolling/containers");
const { forgetLastTargetsIfPageChanged, scrollToNextTarget } = require("scrolling/observed-targets");
const { renewTimerBudget, state } = require("state");
const { nextTurn } = require("waiting/event-loop");

const MAX_STEPS = 3000;

/** True once the page has something to work out. False when there is nowhere left to scroll. */
async function scrollUntilPageReacts() {
  const { scrolling } = state.view;
  while (scrolling.steps < MAX_STEPS) {
    scrolling.steps++;
    collectLinks();
    forgetLastTargetsIfPageChanged();
    scrolling.domChangesAtLastStep = state.dom.changes;
    renewTimerBudget();

    if (scrolling.steps === 1 && listensToMouse()) {
      moveMouse();
      return true;
    }
    const scrolledContainer = scrollNextContainer();
    if (!scrolledContainer && !scrollToNextTarget()) {
      // Plain mode has yet to wait for the animations that scrolling has started.
      const mustSettle = config.plain && scrolling.hasScrolled && !scrolling.isAtEnd;
      scrolling.isAtEnd = true;
      return mustSettle;
    }
    if (config.plain || !scrolledContainer) {
      await nextRealFrame();
    }
    scrolling.isAtEnd = false;
    scrolling.hasScrolled = true;

    // One turn for the page's handlers, and one for what they schedule.
    await nextTurn();
    await nextTurn();
    if (mayHaveReacted()) {
      return true;
    }
  }
  return false;
}

function mayHaveReacted() {
  return (
    config.plain ||
    state.waiting.pending.size > 0 ||
    nextTimer() !== null ||
    state.dom.changes !== state.view.scrolling.domChangesAtLastStep ||
    state.rendering.intersectionTargets.size > 0
  );
}

/** Some sites hold their scripts back until the first sign of a person. */
function listensToMouse() {
  const { mouseMove, frameworkRoots } = state.listeners;
  return [window, document, document.body].some((target) => mouseMove.has(target) && !frameworkRoots.has(target));
}

function moveMouse() {
  const event = new MouseEvent("mousemove", { bubbles: true, clientX: 1, clientY: window.innerHeight / 2 });
  dispatch(document.body ?? document, event);
}

module.exports = { scrollUntilPageReacts };
