// Answers a request for a permission or a device as a visitor who declines. This holds in plain mode too.
// Left to itself the browser may wait for the tab to be shown, or for somebody to answer its prompt.

const { Event, apply, assign, defineProperty, dispatch, entries, getProperty, then } = require("natives");
const { wrapMethod } = require("patching");
const { nextTurn } = require("waiting/event-loop");
const { TIMEOUT_MS, beginWait, endWhenSettled } = require("waiting/pending");

/** @import { PageWindow } from "patching" */

const { queueMicrotask } = window;
const { create } = window.Object;

/** The methods that would show a prompt, by class. Those that need a click first fail without our help. */
const DECLINED_METHODS = {
  MediaDevices: ["getUserMedia", "getDisplayMedia"],
  Clipboard: ["read", "readText"],
  Navigator: ["requestMIDIAccess"],
  CredentialsContainer: ["create"],
};
/** The methods that the browser answers by itself, from another process. A browser need not have them all. */
const ANSWERED_METHODS = {
  Navigator: ["getBattery", "getInstalledRelatedApps", "requestMediaKeySystemAccess"],
  NavigatorUAData: ["getHighEntropyValues"],
  MediaDevices: ["enumerateDevices"],
  MediaCapabilities: ["decodingInfo"],
  StorageManager: ["persist"],
  Document: ["hasStorageAccess", "requestStorageAccess"],
  Clipboard: ["write", "writeText"],
  CredentialsContainer: ["get"],
  WakeLock: ["request"],
  GPU: ["requestAdapter"],
  XRSystem: ["isSessionSupported"],
  Bluetooth: ["getAvailability"],
  USB: ["getDevices"],
  HID: ["getDevices"],
  Serial: ["getPorts"],
  PublicKeyCredential: ["isUserVerifyingPlatformAuthenticatorAvailable", "isConditionalMediationAvailable"],
  PaymentRequest: ["canMakePayment"],
  Keyboard: ["getLayoutMap"],
  ServiceWorkerContainer: ["getRegistration", "getRegistrations"],
};

/** @param {PageWindow} win */
function answerPermissionRequests(win) {
  declineGeolocation(win);
  declineNotifications(win);
  declineOnStart(win);
  wrapAll(win, DECLINED_METHODS, () => decline);
  wrapAll(win, ANSWERED_METHODS, waitingForAnswer);
}

/**
 * @param {PageWindow} win
 * @param {Record<string, string[]>} methodsByClass
 * @param {(original: Function) => (...args: unknown[]) => unknown} makeWrapper
 */
function wrapAll(win, methodsByClass, makeWrapper) {
  for (const [className, methods] of entries(methodsByClass)) {
    const owner = getProperty(win, className);
    for (const method of methods) {
      const isStatic = owner && method in owner;
      wrapMethod(isStatic ? owner : owner?.prototype, method, makeWrapper);
    }
  }
}

/** No answer comes at once, and pages rely on that. */
function untilVisitorAnswers() {
  return endWhenSettled(nextTurn(), beginWait({ what: null, timeoutMs: TIMEOUT_MS.storage }));
}

async function decline() {
  await untilVisitorAnswers();
  throw notAllowed();
}

function notAllowed() {
  return new DOMException("Permission denied", "NotAllowedError");
}

/**
 * @param {Function} original Returns a promise.
 * @returns {(this: unknown, ...args: unknown[]) => unknown}
 */
function waitingForAnswer(original) {
  return function (...args) {
    const promise = apply(original, this, args);
    // The offer of a passkey stays open until the visitor takes it.
    if (/** @type {CredentialRequestOptions | undefined} */ (args[0])?.mediation === "conditional") {
      return promise;
    }
    const what = `${original.name}()`;
    return endWhenSettled(promise, beginWait({ what, timeoutMs: TIMEOUT_MS.storage, key: what }));
  };
}

/** @param {PageWindow} win */
function declineGeolocation(win) {
  /**
   * @param {PositionCallback} _onPosition
   * @param {PositionErrorCallback | null} [onError]
   */
  function declinePosition(_onPosition, onError) {
    const code = win.GeolocationPositionError.PERMISSION_DENIED;
    const details = { code: { value: code }, message: { value: "User denied Geolocation" } };
    const error = create(win.GeolocationPositionError.prototype, details);
    // In a task of its own, what the callback throws is reported as the page's error.
    then(untilVisitorAnswers(), () => queueMicrotask(() => onError?.(error)));
  }

  const { prototype } = win.Geolocation;
  prototype.getCurrentPosition = declinePosition;
  prototype.watchPosition = (onPosition, onError) => {
    declinePosition(onPosition, onError);
    return 1;
  };
}

/** @param {PageWindow} win */
function declineNotifications(win) {
  wrapMethod(win.Notification, "requestPermission", () => {
    return async (onAnswer) => {
      await untilVisitorAnswers();
      defineProperty(win.Notification, "permission", { get: () => "denied" });
      onAnswer?.("denied");
      return "denied";
    };
  });
}

/**
 * Sensors and speech recognition report a refusal by an event.
 * @param {PageWindow} win
 */
function declineOnStart(win) {
  wrapAll(win, { Sensor: ["start"] }, () => failingWith(notAllowed));
  wrapAll(win, { webkitSpeechRecognition: ["start"] }, () => failingWith(() => "not-allowed"));
}

/**
 * @param {() => unknown} makeError
 * @returns {(this: EventTarget) => void}
 */
function failingWith(makeError) {
  return function () {
    then(untilVisitorAnswers(), () => {
      dispatch(this, assign(new Event("error"), { error: makeError() }));
    });
  };
}

module.exports = { answerPermissionRequests };
