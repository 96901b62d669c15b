// Added to the page that `convbook watch` serves: reloads it when it changes, and shows any error.

const PAUSE = 500; // milliseconds between questions to a server that is gone
const PLACE = "convbook-watch-place";
const GONE = "convbook watch has stopped.";

function makeNotice() {
  const notice = document.createElement("pre");
  notice.id = "convbook-notice";
  notice.hidden = true;
  notice.setAttribute("role", "status");
  notice.style.cssText = `
    position: fixed; z-index: 1000; right: 1rem; bottom: 1rem; box-sizing: border-box;
    max-width: calc(100vw - 2rem); max-height: 60vh; overflow: auto; margin: 0;
    padding: 0.6rem 1rem; border-radius: 6px; color: white; white-space: pre-wrap;
    font: 14px / 1.45 ui-monospace, Menlo, Consolas, monospace;`;
  document.body.append(notice);
  return notice;
}

function show(notice, { message, failed }) {
  const text = failed ? `The build failed. Mend this and save again.\n\n${message}` : message;
  if (notice.textContent === text) return; // or a selection in it would be lost
  notice.textContent = text;
  notice.hidden = !text;
  notice.style.background = failed ? "#8f1d1d" : "#1c2430";
  notice.scrollTop = notice.scrollHeight; // a cause comes last
}

// A browser keeps the address. It closes the sections that were unfolded, and so loses the place.
function notePlace() {
  const unfolded = [...document.querySelectorAll("details")].map((section) => section.open);
  sessionStorage.setItem(PLACE, JSON.stringify({ unfolded, top: scrollY }));
}

function returnToPlace() {
  const place = JSON.parse(sessionStorage.getItem(PLACE));
  sessionStorage.removeItem(PLACE);
  if (!place) return;
  document.querySelectorAll("details").forEach((section, n) => {
    section.open = place.unfolded[n] ?? section.open;
  });
  scrollTo({ top: place.top, behavior: "instant" });
}

async function keepCurrent(version) {
  addEventListener("load", returnToPlace);
  const notice = makeNotice();
  let state = {};
  for (;;) {
    state = await fetch(`/state?${state.mark ?? ""}`) // answered once it differs from this one
      .then((answer) => answer.json())
      .catch(() => ({ message: GONE }));
    if (state.version && state.version !== version) break;
    show(notice, state);
    if (!state.mark) await new Promise((resume) => setTimeout(resume, PAUSE));
  }
  notePlace();
  location.reload();
}
