// Talking to the server. A refusal becomes an Error with the server's own words and its `status`.

const RECONNECT_MS = [250, 500, 1000, 2000];
const PATIENCE_MS = 60_000;

const unreachable = () => Object.assign(new Error("The server cannot be reached"), { isUnreachable: true });

/** The server explains itself in JSON, so any other refusal comes from a proxy on the way. */
function refusal(status, type, text) {
  if (type?.includes("json")) return Object.assign(new Error(JSON.parse(text).error), { status });
  if (status === 413) return new Error("That is more than the server's proxy lets through");
  return [0, 502, 503, 504].includes(status) ? unreachable() : new Error(`The server failed, with status ${status}`);
}

async function request(path, token, options = {}) {
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  let response, text;
  try {
    response = await fetch(`/internal${path}`, { ...options, headers, signal: AbortSignal.timeout(PATIENCE_MS) });
    text = await response.text();
  } catch {
    throw unreachable();
  }
  const type = response.headers.get("content-type");
  if (!response.ok) throw refusal(response.status, type, text);
  if (type?.includes("html")) throw unreachable(); // such as the page where a network asks its guests to sign in
  return type?.includes("json") ? JSON.parse(text) : text;
}

export const get = (path, token = null) => request(path, token);
export const post = (path, body = {}, token = null) => request(path, token, { method: "POST", body: JSON.stringify(body) });

/** Asks again for as long as the server cannot be reached. */
export async function persist(ask, onTrouble = () => {}) {
  for (let failures = 0; ; failures++) {
    try {
      return await ask();
    } catch (error) {
      if (!error.isUnreachable) throw error;
      onTrouble();
      await new Promise((resolve) => setTimeout(resolve, pause(failures)));
    }
  }
}

/** Runs long work, and reports the share that is done. It gives the result, or null if `signal` cancels it. */
export function job(path, body, { token, signal, onSending, onProgress }) {
  return new Promise((resolve, reject) => {
    const call = new XMLHttpRequest(); // unlike fetch, it tells how much has been sent
    call.open("POST", `/internal${path}`);
    if (token) call.setRequestHeader("Authorization", `Bearer ${token}`);
    signal?.addEventListener("abort", () => call.abort());
    call.upload.onprogress = ({ loaded, total }) => onSending?.(loaded / total);
    call.onprogress = () => {
      const share = call.responseText.match(/"progress": ([\d.]+)\}\n$/)?.[1];
      if (share) onProgress?.(Number(share));
    };
    call.onabort = () => resolve(null);
    call.onerror = () => reject(unreachable());
    call.onload = () => {
      if (call.status !== 200) return reject(refusal(call.status, call.getResponseHeader("content-type"), call.responseText));
      const { result, error } = JSON.parse(call.responseText.trim().split("\n").at(-1) || "{}");
      if (result) resolve(result);
      else reject(error ? new Error(error) : unreachable());
    };
    call.send(body instanceof Blob ? body : JSON.stringify(body));
  });
}

/** Keeps a WebSocket open, through dropped connections and restarts. It can `send`, and `close` for good. */
export function connect(path, { onOpen, onMessage, onClose }) {
  let socket;
  let failures = 0;
  let isWanted = true;
  function open() {
    if (!isWanted) return;
    socket = new WebSocket(`${location.origin.replace("http", "ws")}/internal${path}`);
    socket.onopen = () => {
      failures = 0;
      onOpen?.();
    };
    socket.onmessage = (event) => onMessage(JSON.parse(event.data));
    socket.onclose = () => {
      onClose?.();
      setTimeout(open, pause(failures++));
    };
  }
  open();
  return {
    send: (message) => socket.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message)),
    close() {
      isWanted = false;
      socket.close();
    },
  };
}

/** Wraps a question so that an answer, or a failure, never arrives once a later question has been asked. */
export function latestOnly() {
  let asked = 0;
  return async (answer) => {
    const number = ++asked;
    await Promise.allSettled([answer]);
    return number === asked ? answer : new Promise(() => {});
  };
}

export const pause = (failures) => RECONNECT_MS[failures] ?? RECONNECT_MS.at(-1);
