// All that the script remembers about its page. Frames of the same origin share the state of the top frame.
//
// `state` lasts as long as the window. `state.view` lasts for one page view: when a running app is moved to another
// route, it is replaced as a whole. So read it afresh after an `await` and in callbacks.

const { Map, Set, WeakMap, WeakSet, getPrototypeOf } = require("natives");
const { ClickProgress } = require("state/click-progress");
const { LateContent } = require("state/late-content");
const { Listeners } = require("state/listeners");
const { Prerendering } = require("state/prerendering");
const { StandIns } = require("state/stand-ins");
const { StorageUse } = require("state/storage-use");

/** @import { TimerUsage } from "clock/fast-forward" */
/** @import { Timer } from "clock/timer" */
/** @import { RowLog } from "content/row-log" */
/** @import { Links } from "dom/links" */
/** @import { PageWindow } from "patching" */
/** @import { SizeWatch } from "rendering/resize-observers" */
/** @import { Builtins } from "rewriting/builtins" */
/** @import { ScrollPosition } from "scrolling/containers" */
/** @import { Connection } from "waiting/messages" */
/** @import { WaitLog } from "waiting/log" */
/** @import { Wait } from "waiting/pending" */

/** A page view goes through these in order. */
const Phase = /** @type {const} */ ({
  LOADING: "loading",
  SCROLLING: "scrolling",
  CLICKING: "clicking",
  FINISHED: "finished",
});

/** Bounds the fast-forwarding of timers. Each scroll step and each click gets a new one. */
class TimerBudget {
  /** @type {Map<string, TimerUsage>} What each kind of timer has used. */
  usage = new Map();

  /** How long plain mode has waited for the page to stay as it is. */
  stillnessMs = 0;
  /** True if it is as large as while the page loads, whatever the phase. */
  isFull = false;

  /** @param {number} spentMs Of the clock. */
  constructor(spentMs) {
    this.spentMsAtStart = spentMs;
  }
}

class ScrollProgress {
  steps = 0;
  hasScrolled = false;
  hasScrolledToTarget = false;
  hasScrolledSinceFrame = false;
  /** True if the page has been scrolled or given input. */
  wasDisturbed = false;
  isAtEnd = false;
  /** True if a limit ended the scrolling. */
  wasCutShort = false;
  /** @type {{ key: string, size: number } | null} Set while the effect of real input is yet to be judged. */
  inputTrial = null;
  /** @type {number | null} */
  domChangesAtLastStep = null;

  /** @type {Element[]} Those that are yet to be scrolled to their end. */
  containerQueue = [];
  /** @type {WeakMap<Element, ScrollPosition>} */
  furthestPositions = new WeakMap();
  /** @type {Map<Element, RowLog>} By container. */
  rowLogs = new Map();

  /** @type {Element[]} Targets of an IntersectionObserver that are yet to be brought into view. */
  targetQueue = [];
  targetQueueRefills = 0;
  /** @type {WeakSet<Element>} */
  shownTargets = new WeakSet();
  /** @type {Map<Element, string>} With where each stood on the screen when the step was made. */
  targetsShownInLastStep = new Map();
}

class PageView {
  /** @type {(typeof Phase)[keyof typeof Phase]} */
  phase = Phase.LOADING;
  /** The address when loading ended, before scrolling could change it. */
  url = "";
  /** @type {{ url: string, reload: boolean } | null} Set when the page tries to navigate while it loads. */
  redirect = null;
  /** True if the page tried to leave by a POST form while it loaded. */
  triedToPost = false;
  /** @type {Map<string, string>} By message: where it was thrown, or "" if that is not known. */
  errors = new Map();
  /** @type {Map<string, string>} The same for the errors that the page caught and logged. */
  caughtErrors = new Map();
  /** @type {Map<string, Element>} By the `href` that a script overwrote. */
  changedHrefs = new Map();
  /** @type {Set<Element>} The first elements with some text that scripts have removed. */
  removedParts = new Set();

  /** @type {Links} */
  links = new Map();
  domChangesAtLastCollection = -1;
  /** @type {Links} Links that stood for a while during loading. They may be gone by the time the page is read. */
  transientLinks = new Map();

  /** @type {string[]} The addresses of fetch and XMLHttpRequest calls. */
  dataRequests = [];
  /** @type {Map<string, number>} How often each request has been made again after its answer. */
  requestRepeats = new Map();
  /** @type {Set<string>} The keys of the requests that the server has held back, as it does a long poll. */
  heldKeys = new Set();
  /** True once the page has been found to repeat a request without end. */
  isPolling = false;
  portMessages = 0;
  /** @type {Set<string>} The keys of the waits that came to an end. */
  answeredKeys = new Set();
  /** True once a request that the page seemed to need, or an idle callback, has been given up. */
  gaveUp = false;
  /** @type {WaitLog} */
  waitLog = { requests: [], others: [] };

  timerBudgetRenewals = 0;
  /** @type {Links | null} Null until the first timer is fast-forwarded. */
  linksAtLastRenewal = null;
  /** When fast-forwarding began, how far it has moved the clock, and how much real time that took. */
  fastForward = { began: 0, skippedMs: 0, realMs: 0 };
  /** How long plain mode has waited for timers and frames that were overdue. */
  latenessMs = 0;

  /** @type {PageView["phase"] | null} */
  textAnimationsPlayedIn = null;

  lateContent = new LateContent();
  scrolling = new ScrollProgress();
  clicking = new ClickProgress();

  /** @param {number} spentMs Of the clock. */
  constructor(spentMs) {
    this.timerBudget = new TimerBudget(spentMs);
  }
}

const state = {
  view: new PageView(0),

  /** @type {Set<PageWindow>} */
  windows: new Set(),
  /** @type {WeakSet<object>} The `Object` of each window, which is new whenever a frame gets new builtins. */
  instrumentedRealms: new WeakSet(),
  standIns: new StandIns(),
  storage: new StorageUse(),
  prerendering: new Prerendering(),

  /** The call from Python that is under way. */
  call: {
    /** @type {Promise<unknown> | null} */
    result: null,
    /** @type {((request: unknown) => void) | null} Interrupts the call to ask something of Python. */
    interrupt: null,
    /** @type {(() => void) | null} Called when Python has done so, or has moved on to another call. */
    onResume: null,
  },

  navigation: {
    /** True if the page has reloaded so often that it is to be read as it is. */
    ignoresReloads: false,
    /** False once the app has let a click on a link through to the browser. */
    routerHandlesClicks: true,
    /** True while a click on a link is being tried on the app's router. */
    isTryingRouter: false,
  },

  waiting: {
    /** @type {Set<Wait>} */
    pending: new Set(),
    /** @type {Set<{ key: string | null }>} Requests and streams that were given up, and are still open. */
    abandoned: new Set(),
    /** @type {Set<Connection>} */
    connections: new Set(),
    /** @type {Set<string>} The keys of the waits that were given up in this document. */
    unansweredKeys: new Set(),
    /** @type {Set<string>} The keys that earlier pages have waited for in vain. */
    endlessKeys: new Set(),
    /** Goes up whenever something is scheduled to run. */
    activity: 0,
    /** What `activity` was when Python was last told that only timers are left. */
    activityWhenIdle: 0,
    /** Whether the last call to fast-forward was put off, because the page had gone on by itself. */
    putOffFastForward: false,
    /** @type {(() => void) | null} Wakes the code that sleeps until `pending` changes. */
    wakeUp: null,
    /** @type {(() => void)[]} Each is called after one turn of the event loop. */
    nextTurnCallbacks: [],
    /** @type {WeakMap<EventTarget, () => void>} For each EventSource, what to call when it delivers an event. */
    eventSourceListeners: new WeakMap(),
    /** When the DOM last changed, or something arrived. */
    lastStirredAt: 0,
    /** @type {number | undefined} Runs while Python leaves a loading page alone. */
    aloneTimer: undefined,
    usesServiceWorker: false,
    foreignFrames: {
      /** @type {WeakSet<Element>} */
      loaded: new WeakSet(),
      /** @type {WeakSet<Element>} Those whose load has been waited for. */
      awaited: new WeakSet(),
      /** @type {WeakSet<MessageEventSource>} */
      heardFrom: new WeakSet(),
      /** @type {WeakMap<MessageEventSource, () => void>} What ends the wait for each window's first message. */
      messageWaits: new WeakMap(),
    },
  },

  clock: {
    /** How far the page's clock is ahead of real time. While it is stopped, all the time that it shows. */
    skippedMs: 0,
    /** True while real time does not move it. clock/stopping.js says why. */
    isStopped: false,
    /** The time that has gone on timers: skipped, or in plain mode waited. */
    spentMs: 0,
    /** @type {Set<Timer>} */
    timers: new Set(),
    /** @type {Set<string>} The kinds of timer that repeat without end, and are no longer fast-forwarded. */
    endlessKinds: new Set(),
    /** @type {Timer | null} The timer that is running, if it was fast-forwarded or is of an endless kind. */
    runningTimer: null,
    /** When the latest timer ran, on the page's clock, if that was a quick one. */
    quickTimerRanAt: -Infinity,
  },

  dom: {
    /** Goes up when the DOM changes, and when the page starts to observe an element. */
    changes: 0,
    /** When it last changed, text included, on the page's clock. */
    changedAt: -Infinity,
    /** The same, for changes that a quick timer made. */
    animatedAt: -Infinity,
    /** @type {WeakMap<Element, ShadowRoot>} By host, closed ones included. */
    shadowRoots: new WeakMap(),
  },

  listeners: new Listeners(),

  rewriting: {
    /** @type {(() => void)[]} Each adds one of this script's own listeners to the window or the document. */
    listenerAdders: [],
    /** @type {Builtins | null} Null unless leftovers are watched. */
    builtins: null,
    /** @type {Set<string | symbol>} The window's properties from before the page's scripts ran. */
    globalsBeforeScripts: new Set(),
    hasLastingLeftover: false,
  },

  rendering: {
    domChangesAtLastFrame: 0,
    /** True while a frame that was waited for in vain has still not come. */
    isFrameOverdue: false,
    /** @type {CSSStyleSheet | null} Our own, which makes a fast tab transparent. */
    transparentSheet: null,
    /** @type {(Document | ShadowRoot)[]} Where to look for animations and signs of loading. */
    roots: [],
    /** @type {Set<Animation>} Those that were seen running, and whose end the page has not been told of. */
    animations: new Set(),
    /** @type {Map<Element, Set<IntersectionObserver>>} */
    intersectionTargets: new Map(),
    /** @type {Map<ResizeObserver, SizeWatch>} */
    resizeObservers: new Map(),
  },
};

/** A frame may have been removed, or have gone on to another origin, whose window shows no prototype. */
function reachableWindows() {
  return [...state.windows].filter((win) => !win.closed && getPrototypeOf(win) !== null);
}

function startNewView() {
  state.view = new PageView(state.clock.spentMs);
}

/** For a document that is written into the same window. rewriting/leftovers.js has ruled out other leftovers. */
function startNewDocument() {
  startNewView();
  state.listeners = new Listeners();
  state.clock.endlessKinds.clear();
  state.standIns.errorCapturers.clear();
  state.standIns.foreignFrames.clear();
  state.rendering.animations.clear();
}

function renewTimerBudget() {
  state.view.timerBudget = new TimerBudget(state.clock.spentMs);
}

module.exports = { Phase, reachableWindows, renewTimerBudget, startNewDocument, startNewView, state };
