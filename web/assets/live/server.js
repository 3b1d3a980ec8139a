// Talking to the server. While it cannot be reached, the page says so and keeps trying.

const RETRY_MILLISECONDS = 700;
// Names this tab, so that it undoes only its own changes.
const tab = (sessionStorage.tab ??= crypto.randomUUID());
const address = (name, fields = {}) => `${name}?${new URLSearchParams({ lang: t("en", "ja"), ...fields })}`;
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

const connection = Object.assign(el("p", "banner connection"), { role: "alert", hidden: true });
const complaint = Object.assign(el("p", "banner complaint"), { role: "alert", hidden: true });

function complain(error) {
  if (error.name === "AbortError") return;
  fill(complaint, el("span", "", error.message), button("choice", () => (complaint.hidden = true), t("Close", "閉じる")));
  complaint.hidden = false;
}
window.onunhandledrejection = (event) => (event.preventDefault(), complain(event.reason));

function setConnection(trouble) {
  connection.hidden = !trouble;
  if (trouble && connection.textContent !== trouble) connection.textContent = trouble;
}

// The response. A refusal is thrown, with its cause.
async function post(name, body, signal) {
  const headers = { "Content-Type": "application/json" };
  for (;;) {
    const response = await fetch(address(name), { method: "POST", headers, body, signal }).catch(() => null);
    signal?.throwIfAborted();
    if (response && response.status !== 403) {
      setConnection(null);
      if (response.status === 413) throw new Error(t("This is too large. A record may have up to 8 MiB.", "大きすぎます。棋譜は8 MiBまでです。"));
      if (!response.ok) throw new Error(await response.text());
      return response;
    }
    setConnection(response
      ? t("Kansosen has been started again. Open its new address; your work is there.", "Kansosen が起動し直されました。新しいアドレスを開くと、続きから検討できます。")
      : t("No connection to Kansosen. Trying again…", "Kansosen に接続できません。再接続しています…"));
    await pause(RETRY_MILLISECONDS);
  }
}

const call = async (name, fields = {}) => (await post("call", JSON.stringify({ call: name, ...fields }))).json();

// The lines of JSON in a response, until it ends or the connection breaks.
async function* linesOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const { done, value } = await reader.read().catch(() => ({ done: true }));
    if (done) return;
    const lines = (rest + value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

// Runs a search, and passes on each finding. Returns false if another search stopped it.
async function runTask(fields, signal, onFinding) {
  for (;;) {
    for await (const finding of linesOf(await post("task", JSON.stringify(fields), signal))) {
      signal.throwIfAborted();
      if (finding.error) throw new Error(finding.error);
      if (finding.done || finding.stopped) return Boolean(finding.done);
      onFinding(finding);
    }
    signal.throwIfAborted();
    await pause(RETRY_MILLISECONDS);
  }
}
