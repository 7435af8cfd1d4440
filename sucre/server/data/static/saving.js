// Talking to the server. Work is done in the order it was asked for, so keys may run ahead of a save.
"use strict";
const [statusLine, alarm] = ["status", "alarm"].map(byId);
const WATCH_MILLISECONDS = 2500, SLOW_MILLISECONDS = 4000;

let queue = Promise.resolve();
let waiting = 0;
let failures = 0; // work that was queued before a failure was meant for another state, and is dropped
let alarmCause;

class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status; // 0 if there was no answer
  }
}

async function ask(path, body) {
  const { annotator, beside } = editor.dataset;
  const sent = body && { method: "POST", body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  let response, answer;
  try {
    response = await fetch(`${path}?${new URLSearchParams({ annotator, beside })}`, sent);
    answer = await response.json();
  } catch {
    throw new Refusal("The server does not answer. If it has stopped, start `sucre serve` again.", 0);
  }
  if (!response.ok) throw new Refusal(answer.error, response.status);
  return answer;
}

const withCode = (message) => message.split("`").map((part, place) => (place % 2 ? element("code", {}, part) : part));

function say(message, isWarning = false) {
  statusLine.replaceChildren(...withCode(message));
  statusLine.title = message;
  statusLine.classList.toggle("warned", isWarning);
}

function raiseAlarm(cause, title, message, ...buttons) {
  alarmCause = cause;
  alarm.replaceChildren(element("strong", {}, title), " ", ...withCode(message), ...buttons);
  alarm.hidden = false;
}

function clearAlarm() {
  alarmCause = undefined;
  alarm.hidden = true;
}

const alarmButton = (label, onclick) => element("button", { onclick }, label);

function enqueue(work) {
  const before = failures;
  waiting += 1;
  queue = queue.then(async () => {
    try {
      if (failures === before) await work();
    } catch (error) {
      failures += 1;
      if (!(error instanceof Refusal)) reportError(error);
      else if (!error.isReported) say(error.message, true);
    } finally {
      waiting -= 1;
    }
  });
}

async function reload(title, message) {
  adopt(await ask("sheet"));
  refresh();
  raiseAlarm("changed", title, message, alarmButton("OK", clearAlarm));
}

// Sends an edit, and shows its outcome once the server has stored it.
async function save(edit, version = sheet.version) {
  say("Saving…");
  const slow = setTimeout(() => say("Still saving. Another program may be writing to the database.", true), SLOW_MILLISECONDS);
  let answer;
  try {
    answer = await ask("edits", { ...edit, version });
  } catch (error) {
    if (error.status === 400) throw error;
    say("Not saved", true);
    if (error.status === 409) {
      await reload("Your last edit was not made.", `${error.message} This page now shows it as it is stored.`);
    } else {
      // If only the answer was lost, the old version keeps the edit from being made twice.
      const again = alarmButton("Try again", () => enqueue(() => save(edit, version)));
      raiseAlarm("unsaved", "Your last edit was not saved.", `${error.message} All that this page shows is saved.`, again);
    }
    throw Object.assign(error, { isReported: true });
  } finally {
    clearTimeout(slow);
  }
  clearAlarm();
  adopt(answer);
  say(`Saved. ${answer.description}`);
  refresh(answer.focus);
}

// Notices a server that has stopped, and edits from elsewhere, before the annotator runs into them.
async function watch() {
  try {
    const { version } = await ask("version");
    if (alarmCause === "silent") clearAlarm();
    if (version !== sheet.version && !waiting) {
      enqueue(async () => {
        if ((await ask("version")).version === sheet.version) return;
        await reload("The document was changed elsewhere,", "perhaps in another tab. This page now shows it as it is stored.");
        say("Saved");
      });
    }
  } catch (error) {
    if (alarmCause !== "unsaved") raiseAlarm("silent", "Edits cannot be saved.", `${error.message} All that this page shows is saved.`);
  }
  setTimeout(watch, WATCH_MILLISECONDS);
}

addEventListener("beforeunload", (event) => {
  if (statusLine.title.match(/^(Saving|Still saving)/) || alarmCause === "unsaved") event.preventDefault();
});
say("Saved");
setTimeout(watch, WATCH_MILLISECONDS);
