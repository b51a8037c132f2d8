// Talks to lab.py, and holds what both views of the page need.

const STOPPED = "lab.py is not answering. Run python lab.py play again, and use its new address.";
const chosen = (group) => $(`[name=${group}]:checked`).value;
const speak = (text) => ($("#spoken").textContent = text); // to a screen reader

async function post(route, request) {
  const response = await fetch(route, { method: "POST", body: JSON.stringify(request) }).catch(() => {
    throw new Error(STOPPED);
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

// Returns a function to call after each change. Only one request is out at a time, so answers
// cannot overtake each other, and a flood of changes costs only one request more.
function refresher(route, makeRequest, showAnswer) {
  let [isWaiting, hasChanged] = [false, false];
  return async () => {
    hasChanged = true;
    if (isWaiting) return;
    isWaiting = true;
    $(`#${route}`).ariaBusy = "true";
    while (hasChanged) {
      hasChanged = false;
      try {
        const request = makeRequest();
        const answer = await post(route, request);
        say($("#trouble"), "");
        showAnswer(answer, !hasChanged, request);
      } catch (error) {
        say($("#trouble"), error.message);
      }
    }
    isWaiting = false;
    $(`#${route}`).ariaBusy = "false";
  };
}

// Calls `onSave` whenever one of the student's files has changed.
async function watchFiles(onSave) {
  let known = data.version;
  while (true) {
    await new Promise((resolve) => setTimeout(resolve, 400));
    const version = await fetch("version").then((response) => response.json()).catch(() => null);
    if (version === null) say($("#trouble"), STOPPED);
    else if (version !== known) onSave();
    known = version;
  }
}

// What is wrong with a run, in the words of `watch`. It is empty if nothing is.
function complaintOf(run) {
  const said = run.complaints.join("\n");
  return run.isWrong ? `${CROSS} Wrong. ${said}` : said;
}
